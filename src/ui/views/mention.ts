import type { Memories } from '../../plugins/memory/memories.ts'
import { excerpt } from '../../plugins/memory/search/index.ts'
import { bothEnds, everyday, soughtTerms } from '../../plugins/memory/search/query.ts'
import type { Mention } from '../shapes.ts'

const LONGEST_EXCERPT = 240
const MOST_SHARED = 6

const words = new Intl.Segmenter(undefined, { granularity: 'word' })

export function describeMention(memories: Memories, id: string, prompt = ''): Mention {
  const memory = memories.find(id)
  if (!memory) return { id }
  return {
    id,
    kind: memory.kind,
    host: memory.host,
    text: excerpt(memory, prompt, LONGEST_EXCERPT, bothEnds),
    shared: prompt ? sharedWords(prompt, memory.text) : [],
  }
}

/** As the prompt spells them, though they are compared by their stems, as search does. */
function sharedWords(prompt: string, text: string): string[] {
  const present = termSet(text)
  const shared = new Map<string, string>()
  for (const { segment } of words.segment(prompt)) {
    const term = soughtTerms(segment).find(({ text }) => present.has(text) && !everyday().has(text))
    if (term) shared.set(term.text, segment)
    if (shared.size === MOST_SHARED) break
  }
  return [...shared.values()]
}

export function termSet(text: string): Set<string> {
  return new Set(soughtTerms(bothEnds(text)).map((term) => term.text))
}
