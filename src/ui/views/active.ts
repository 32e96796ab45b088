import type { SessionEntry } from '../../core/sessions.ts'
import { HOUR_MS, MINUTE_MS } from '../../core/time.ts'
import { readEntries } from '../../sessions/read.ts'
import { listRecentSessions } from '../../sessions/read-project.ts'
import { openRecord } from '../../sessions/spool.ts'
import { type PageContext, sharedIdOf } from '../context.ts'
import type { Active } from '../shapes.ts'
import { findTitle } from './sessions.ts'

const MOST_SESSIONS = 100
const ENTRIES_READ = 30
/** An agent that is killed sends no last event, so every state runs out. */
const LONGEST_SILENCE_MS = 30 * MINUTE_MS
const LONGEST_QUESTION_MS = 12 * HOUR_MS

type State = Pick<Active, 'state' | 'since'>

/** The sessions of all projects that are working, or waiting for the person. */
export function active(context: PageContext): Active[] {
  const database = openRecord(context.store)
  const now = Date.now()
  return listRecentSessions(database, now - LONGEST_QUESTION_MS, MOST_SESSIONS).flatMap((key) => {
    const found = stateOf(readEntries(database, key, { limit: ENTRIES_READ }), now)
    if (!found) return []
    const project = sharedIdOf(context.home, key.project)
    return { ...key, ...found, project, title: findTitle(context, project, key) }
  })
}

/** What a session is doing, by its latest entries. */
export function stateOf(entries: readonly SessionEntry[], now: number): State | undefined {
  // One subagent may work on while another waits, so each has a state of its own.
  const byAgent = new Map<string | undefined, State>()
  for (const entry of entries) {
    const { type, agent, at, reason, status } = entry
    const startsAfresh = type === 'STARTED' && reason !== 'compact'
    const isTurnsEdge = ['PROMPT', 'REPLY', 'TURN_FAILED'].includes(type) && status !== 'blocked'
    if (type === 'ENDED' || (!agent && (startsAfresh || isTurnsEdge))) byAgent.clear()
    if (type === 'SUBAGENT_STOPPED' && agent) byAgent.delete(agent.id)
    const state = stateAfter(entry)
    if (state) byAgent.set(agent?.id, { state, since: at })
  }
  const states = [...byAgent.values()].sort((a, b) => b.since - a.since)
  const asking = states.find(({ state }) => state === 'permission' || state === 'question')
  const current = asking ?? states[0]
  const longest = asking ? LONGEST_QUESTION_MS : LONGEST_SILENCE_MS
  return current && now - current.since < longest ? current : undefined
}

function stateAfter({ type, status, reason, agent }: SessionEntry): Active['state'] | undefined {
  switch (type) {
    case 'PROMPT':
      return status === 'blocked' ? undefined : 'working'
    case 'CALL':
    case 'RESULT':
      return 'working'
    case 'ASKED':
      return 'permission'
    case 'WAITING':
      return reason === 'question' ? 'question' : 'permission'
    case 'REPLY':
      return agent ? undefined : 'finished'
    case 'TURN_FAILED':
      return reason === 'rate-limit' ? 'rate-limit' : 'interrupted'
    default:
      return undefined
  }
}
