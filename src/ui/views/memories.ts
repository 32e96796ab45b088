import type { Memory } from '../../core/memory.ts'
import { type Listing, Memories } from '../../plugins/memory/memories.ts'
import { bestFirst } from '../../plugins/memory/search/candidates.ts'
import { search } from '../../plugins/memory/search/index.ts'
import type { PageContext } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Card, Page } from '../shapes.ts'
import { cardMaker } from './card.ts'
import { answers, termsOf } from './matches.ts'

const LONGEST_EXCERPT = 600
const MOST_PINS = 2000

/** Best matches first, or newest first without a query. A long text is cut to an excerpt. */
export function listMemories(
  { store }: PageContext,
  { project, query, limit, kind, pinned }: Input<'memories'>,
): Page<Card> {
  const memories = new Memories(store, project)
  const listing = { limit: limit + 1, kind, pinned }
  const found = query.trim() ? matching(memories, query, listing) : memories.list(listing)
  const toCard = cardMaker(memories, LONGEST_EXCERPT)
  const sought = termsOf(query)
  const items = found.slice(0, limit).map((memory) => toCard(memory, sought))
  return { items, hasMore: found.length > limit }
}

/** The memory that has the query as its id comes first. */
function matching(memories: Memories, query: string, { limit, kind, pinned }: Listing): Memory[] {
  // The index does not know pins, and there are few.
  const ranked = pinned
    ? byTermsShared(memories.list({ limit: MOST_PINS, kind, pinned }), query)
    : search(memories, query, { limit, kind }).map(({ memory }) => memory)
  const named = memories.find(query.trim())
  const isAnswer = answers(query)
  const others = ranked.filter((memory) => memory.id !== named?.id && isAnswer(wordsOf(memory)))
  return named ? [named, ...others] : others
}

function byTermsShared(shelf: readonly Memory[], query: string): Memory[] {
  const sought = [...termsOf(query)]
  const scored = shelf.map((memory) => {
    const present = termsOf(wordsOf(memory))
    return { memory, score: sought.filter((term) => present.has(term)).length }
  })
  return bestFirst(scored.filter(({ score }) => score > 0)).map(({ memory }) => memory)
}

function wordsOf({ text, when = '', files = [] }: Memory): string {
  return [text, when, ...files].join(' ')
}
