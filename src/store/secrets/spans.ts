export const REDACTED = '[redacted]'

/** Where a part of a text starts and ends. */
export type Span = readonly [start: number, end: number]

export function spanOf(match: RegExpExecArray): Span {
  return [match.index, match.index + match[0].length]
}

/** Replaces each span with the mark. Spans may come in any order, and overlapping ones merge. */
export function blankOut(text: string, spans: readonly Span[], mark = REDACTED): string {
  let result = ''
  let position = 0
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start >= position) result += text.slice(position, start) + mark
    position = Math.max(position, end)
  }
  return result + text.slice(position)
}
