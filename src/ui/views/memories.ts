import type { Listing, Memories } from '../../plugins/memory/memories.ts'
import type { Memory } from '../../plugins/memory/memory.ts'
import { excerpt, search } from '../../plugins/memory/search/index.ts'
import type { Listed, Page } from '../shapes.ts'

const LONGEST_EXCERPT = 420
const SEARCHED_FOR_PINS = 1000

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
  const text = excerpt(memory.text, query, LONGEST_EXCERPT)
  return { ...memory, text, isCut: memory.text.length > LONGEST_EXCERPT }
}

function matching(memories: Memories, query: string, { limit, kind, pinned }: Listing): Memory[] {
  const named = memories.find(query.trim())
  if (named) return [named]
  // Search cannot narrow to pins, so they are picked from a wider list of matches.
  const found = search(memories, query, {
    limit: pinned ? Math.max(limit, SEARCHED_FOR_PINS) : limit,
    kind,
  })
  return found.map(({ memory }) => memory).filter((memory) => !pinned || memory.pinned)
}
