import type { Memory } from '../../core/memory.ts'
import { clip } from '../../core/text.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import { listToldPins } from '../../plugins/memory/pins.ts'
import { bothEnds } from '../../plugins/memory/search/query.ts'
import type { Card } from '../shapes.ts'
import { matchingWords, type Terms } from './matches.ts'

/** How much of an excerpt comes before the match. */
const LEAD_SHARE = 0.3
const FENCE = /^ *```/gm

export function cardMaker(
  memories: Memories,
  length: number,
): (memory: Memory, sought: Terms) => Card {
  const toldPins = listToldPins(memories).map(({ id }) => id)
  return (memory, sought) => {
    const { id, text, pinned, supersededBy } = memory
    const marks = matchingWords(bothEnds(text), sought)
    return {
      ...memory,
      text: excerpt(text, marks, length),
      isCut: text.length > length,
      marks,
      isCrowdedOut: pinned === true && !supersededBy && !toldPins.includes(id),
    }
  }
}

/** The lines around the longest match, which is likely to be the most telling one. */
function excerpt(text: string, marks: readonly string[], length: number): string {
  const [longest = ''] = marks.toSorted((a, b) => b.length - a.length)
  const position = text.indexOf(longest)
  if (position + longest.length < length) return clip(text, length)
  const lead = text.slice(position - Math.floor(length * LEAD_SHARE), position)
  const boundary = lead.includes('\n') ? '\n' : ' '
  const start = position - lead.length + lead.indexOf(boundary) + 1
  const isInCode = (text.slice(0, start).match(FENCE)?.length ?? 0) % 2 === 1
  return clip(`${isInCode ? '```\n…\n' : '… '}${text.slice(start)}`, length)
}
