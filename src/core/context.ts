import type { Part } from './outcome.ts'
import { clip, plain } from './text.ts'

/** The most context that a host passes on whole. */
export interface ContextCap {
  size: number
  unit: 'characters' | 'bytes'
}

const SEPARATOR = '\n'
const SMALLEST_USEFUL_CUT = 200
const OPENING = '<belay source="'
const CLOSING = '</belay>'

/** A bracket that starts something a reader could take for a label, however it is padded. */
const LOOKALIKE = /[<＜﹤‹](?=[\s\p{Cf}/]{0,40}b\p{Cf}*e\p{Cf}*l\p{Cf}*a\p{Cf}*y)/giu

/**
 * Wraps a text in the name of its source. The text can neither close the label nor open one.
 * Belay labels context itself, so this is for stored text inside a reason or a tool's result.
 *
 * @example
 * label({ source: 'wiki', text: page.body })
 */
export function label({ source, text }: Part): string {
  return `${OPENING}${source}">\n${escapeLabels(plain(text))}\n${CLOSING}`
}

/** For anybody's text, such as a file's name, that reaches a model outside a label. */
export function escapeLabels(text: string): string {
  return text.replace(LOOKALIKE, '&lt;')
}

/** The text without the labelled parts in it, which hosts echo back in prompts. */
export function withoutLabelled(text: string): string {
  const [first = '', ...labelled] = text.split(OPENING)
  const rests = labelled.map((part) => {
    const end = part.indexOf(CLOSING)
    return end < 0 ? OPENING + part : part.slice(end + CLOSING.length)
  })
  return first + rests.join('')
}

/** Labels and joins the parts: all that fit whole, then the start of one more if there is room. */
export function fitContext(
  parts: readonly Part[],
  cap: ContextCap,
  wrap = label,
): { text: string; cut: Part[] } {
  const sizeOf = (text: string): number =>
    cap.unit === 'bytes' ? new TextEncoder().encode(text).length : text.length
  const kept = new Map<Part, string>()
  let room = cap.size + SEPARATOR.length
  const keep = (part: Part, text: string): boolean => {
    const labelled = wrap({ ...part, text })
    const size = sizeOf(labelled) + SEPARATOR.length
    if (size > room) return false
    kept.set(part, labelled)
    room -= size
    return true
  }

  const cut = parts.filter((part) => !keep(part, part.text))
  const [first] = cut
  let length = room
  while (first && length >= SMALLEST_USEFUL_CUT && !keep(first, clip(first.text, length))) {
    length = Math.floor(length * 0.95)
  }
  return { text: parts.flatMap((part) => kept.get(part) ?? []).join(SEPARATOR), cut }
}
