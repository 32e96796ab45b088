import type { EntryDetails } from './entry.ts'
import type { FailureReason, Subagent } from './events.ts'

/**
 * Names one session of one agent.
 *
 * @example
 * const key: SessionKey = { host: event.host, session: event.session }
 */
export interface SessionKey {
  host: string
  session: string
}

/**
 * One session in a list. Times are milliseconds since the epoch.
 *
 * @example
 * const [latest] = await sessions.list({ limit: 1 })
 * const isRecent = latest !== undefined && Date.now() - latest.last < 60_000
 */
export interface SessionSummary extends SessionKey {
  started: number
  /** When its latest entry was written. */
  last: number
  /** How many turns it has begun. */
  turns: number
}

/**
 * One thing that happened in a session.
 *
 * @example
 * const isFailure = (entry: SessionEntry) => entry.type === 'RESULT' && entry.status === 'failed'
 */
export interface SessionEntry extends Omit<EntryDetails, 'type'> {
  /** An event's own entry, or a verdict, a failure or what a plugin added. */
  type:
    | 'STARTED'
    | 'PROMPT'
    | 'CALL'
    | 'RESULT'
    | 'WAITING'
    | 'MOVED'
    | 'COMPACTED'
    | 'SUBAGENT_STARTED'
    | 'SUBAGENT_STOPPED'
    | 'REPLY'
    | 'TURN_FAILED'
    | 'ENDED'
    | EntryDetails['type']
  /** Its place in the order. Pass it as `after` to read what has happened since. */
  cursor: number
  /** Milliseconds since the epoch. */
  at: number
  /** The number of its turn, from 1. It is 0 before the first prompt. */
  turn: number
  /** The name of the event at which it was written, or `mcp` for a call of Belay's tools. */
  event: string
  agent?: Subagent
  /** For a result, a verdict or any other entry about a call: the cursor of that `CALL`. */
  call?: number
  /** Set on the `RESULT` of a call that only looked, such as a read or a search. */
  isLookup?: boolean
  /**
   * The redacted words of a `PROMPT` or a `REPLY`, or on a `RESULT` the to-do list that the call set,
   * as a Markdown checklist. There only if the user has agreed to capture.
   */
  text?: string
}

/**
 * A prompt and what came of it. The texts are there only if the user has agreed to capture.
 *
 * @example
 * const unfinished = (await sessions.turns()).filter(({ ended }) => ended === undefined)
 */
export interface SessionTurn {
  /** From 1, as in each entry's `turn`. */
  number: number
  /** The cursor of its prompt. */
  cursor: number
  started: number
  /** Absent while it runs, and if it was cut off. */
  ended?: number
  /** Why it was cut off, where the host tells. */
  failed?: FailureReason
  prompt?: string
  /** The last one, if a hook made the agent go on. */
  reply?: string
  /** The ids of the memories that it was stored as. */
  memories: string[]
}

/**
 * Reads the record of this project's sessions. Where none is named, the current one is meant. An
 * event is recorded once it is answered, so a hook does not find its own event there.
 *
 * @example
 * const entries = await sessions.entries()
 * const hasTested = entries.some(({ type, command }) => type === 'RESULT' && command === 'npm test')
 */
export interface Sessions {
  /** The most recently active first. `limit` is 50 unless given, and 1,000 at most. */
  list(query?: { limit?: number }): Promise<SessionSummary[]>
  /**
   * The first entries after the cursor `after`, or else the latest ones; oldest first either way.
   * `limit` is 200 unless given, and 1,000 at most.
   */
  entries(
    query?: Partial<SessionKey> & { after?: number; before?: number; limit?: number },
  ): Promise<SessionEntry[]>
  /** The latest turns, oldest first. `limit` is 50 unless given, and 1,000 at most. */
  turns(query?: Partial<SessionKey> & { limit?: number }): Promise<SessionTurn[]>
}

type MaybeSession = Record<keyof SessionKey, string | null>

export function isSameSession(one: MaybeSession, other: MaybeSession): boolean {
  return one.host === other.host && one.session === other.session
}
