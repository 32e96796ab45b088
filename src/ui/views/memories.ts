import type { Memory } from '../../core/memory.ts'
import type { Listing, Memories } from '../../plugins/memory/memories.ts'
import { bestFirst } from '../../plugins/memory/search/candidates.ts'
import { excerpt, search } from '../../plugins/memory/search/index.ts'
import type { Listed, Page } from '../shapes.ts'
import { termSet } from './mention.ts'

const LONGEST_EXCERPT = 420
const MOST_PINS = 2000

/** Best matches first, or newest first without a query. A long text is cut to an excerpt. */
export function listMemories(
  memories: Memories,
  { query, limit, kind, pinned }: Listing & { query: string },
): Page<Listed> {
  const listing = { limit: limit + 1, kind, pinned }
  const found = query.trim() ? matching(memories, query, listing) : memories.list(listing)
  const items = found.slice(0, limit).map((memory) => shortened(memory, query))
  return { items, hasMore: found.length > limit }
}

function shortened(memory: Memory, query: string): Listed {
  const text = excerpt(memory, query, LONGEST_EXCERPT)
  return { ...memory, text, isCut: memory.text.length > LONGEST_EXCERPT }
}

function matching(memories: Memories, query: string, { limit, kind, pinned }: Listing): Memory[] {
  const named = memories.find(query.trim())
  if (named) return [named]
  // The index does not know pins, and there are few.
  if (pinned) return byTermsShared(memories.list({ limit: MOST_PINS, kind, pinned }), query)
  return search(memories, query, { limit, kind }).map(({ memory }) => memory)
}

function byTermsShared(shelf: readonly Memory[], query: string): Memory[] {
  const sought = [...termSet(query)]
  const scored = shelf.map((memory) => {
    const present = termSet(`${memory.text} ${memory.when ?? ''}`)
    return { memory, score: sought.filter((term) => present.has(term)).length }
  })
  return bestFirst(scored.filter(({ score }) => score > 0)).map(({ memory }) => memory)
}
