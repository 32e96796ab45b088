export const REDACTED = '[redacted]'

/** Where a secret starts and ends in a text. */
export type Span = readonly [start: number, end: number]

/** Replaces each span with the mark. Spans may come in any order, and overlapping ones merge. */
export function blankOut(text: string, spans: readonly Span[]): string {
  let result = ''
  let position = 0
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start >= position) result += text.slice(position, start) + REDACTED
    position = Math.max(position, end)
  }
  return result + text.slice(position)
}
