import { UserError } from '../../core/errors.ts'
import type { SessionKey, SessionSummary } from '../../core/sessions.ts'
import { clip, oneLine } from '../../core/text.ts'
import { findCapturedTurn } from '../../plugins/memory/captured.ts'
import { Memories } from '../../plugins/memory/memories.ts'
import { splitTurn } from '../../plugins/memory/memory.ts'
import { idsOf } from '../../projects/index.ts'
import {
  findFirstPrompt,
  findSessionIn,
  listProjectsOf,
  listSessionsIn,
} from '../../sessions/read-project.ts'
import { countDenials } from '../../sessions/read-trail.ts'
import { openRecord } from '../../sessions/spool.ts'
import { type PageContext, sharedIdOf } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Answers, Page, Session } from '../shapes.ts'

const LONGEST_TITLE = 140

/** The most recently active first. */
export function sessions(
  context: PageContext,
  { project, limit }: Input<'sessions'>,
): Page<Session> {
  const { home, store } = context
  const found = listSessionsIn(openRecord(store), idsOf(home, project), { limit: limit + 1 })
  const items = found.slice(0, limit).map(describer(context, project))
  return { items, hasMore: found.length > limit }
}

export function session(
  context: PageContext,
  { project, ...key }: Input<'session'>,
): Answers['session'] {
  const { home, store } = context
  const database = openRecord(store)
  const projectIds = idsOf(home, project)
  const summary = findSessionIn(database, { ...key, projectIds })
  if (!summary) throw new UserError('This project has no such session. It may have expired.')
  const others = listProjectsOf(database, key).filter((id) => !projectIds.includes(id))
  const elsewhere = [...new Set(others.map((id) => sharedIdOf(home, id)))]
  return { ...describer(context, project)(summary), elsewhere }
}

function describer(context: PageContext, project: string): (summary: SessionSummary) => Session {
  const denials = countDenials(context.store, idsOf(context.home, project))
  return (summary) => ({
    ...summary,
    denials: denials.get(summary.session) ?? 0,
    title: findTitle(context, project, summary),
  })
}

export function findTitle(
  { home, store }: PageContext,
  project: string,
  key: SessionKey,
): string | undefined {
  const recorded = findFirstPrompt(openRecord(store), { ...key, projectIds: idsOf(home, project) })
  const prompt = recorded ?? findCapturedPrompt(new Memories(store, project), key)
  return prompt && clip(oneLine(prompt), LONGEST_TITLE)
}

/** The record has no text for a session from version 1, so its first memory stands in. */
function findCapturedPrompt(memories: Memories, { session }: SessionKey): string | undefined {
  const captured = findCapturedTurn(memories, session)
  if (!captured || memories.isRewordedSince(captured.id, 0)) return undefined
  return splitTurn(captured).prompt
}
