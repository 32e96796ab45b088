import type { SessionKey } from '../../core/sessions.ts'
import { clip, oneLine } from '../../core/text.ts'
import { findCapturedTurn } from '../../plugins/memory/captured.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import { splitTurn } from '../../plugins/memory/memory.ts'
import { findFirstPrompt, listSessions } from '../../sessions/read.ts'
import { countDenials } from '../../sessions/read-trail.ts'
import { openRecord } from '../../sessions/spool.ts'
import type { Database } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import type { Page, Session } from '../shapes.ts'

const LONGEST_TITLE = 140

/** The most recently active first. */
export function sessions(
  store: Store,
  memories: Memories,
  projectIds: readonly string[],
  limit: number,
): Page<Session> {
  const database = openRecord(store)
  const found = listSessions(database, projectIds, limit + 1)
  const denials = countDenials(store, projectIds)
  const items = found.slice(0, limit).map((summary) => ({
    ...summary,
    denials: denials.get(summary.session) ?? 0,
    title: findTitle(database, memories, summary),
  }))
  return { items, hasMore: found.length > limit }
}

function findTitle(database: Database, memories: Memories, key: SessionKey): string | undefined {
  const captured = findCapturedTurn(memories, key.session)
  const prompt = captured ? splitTurn(captured).prompt : findFirstPrompt(database, key)
  return prompt && clip(oneLine(prompt), LONGEST_TITLE)
}
