import type { SessionEntry, SessionKey, SessionTurn } from '../core/sessions.ts'
import type { Database } from '../store/database.ts'
import { ENTRIES_WITH_DETAILS, IS_IN_PART, IS_PART_OF_TURN, type SessionRow } from './tables.ts'
import { convertSession } from './version-1.ts'

export interface EntryRow {
  seq: number
  at: number
  turn: number
  type: SessionEntry['type']
  call: number | null
  trail_type?: string | null
  details: string
  text: string | null
}

/** A session, or with `projectIds` only what it did in that project. */
export interface Selection extends SessionKey {
  projectIds?: readonly string[]
}

export interface Range {
  after?: number
  before?: number
  limit: number
}

/** A further condition on entries, whose parameters are numbered from `?6`. */
export interface Narrowing {
  condition: string
  values: string[]
}

/** The ids of the projects that have sessions. */
export function listProjectIds(database: Database): string[] {
  const query = `SELECT project FROM sessions WHERE project IS NOT NULL UNION
                 SELECT project FROM entries INDEXED BY entries_elsewhere WHERE project IS NOT NULL`
  return database.all<{ project: string }>(query).map(({ project }) => project)
}

export function findSession(database: Database, key: SessionKey): SessionRow | undefined {
  const query = 'SELECT * FROM sessions WHERE host = ? AND session = ?'
  return database.get(query, key.host, key.session)
}

/** The first entries after `after`, or else the latest ones. Oldest first either way. */
export function readEntries(database: Database, key: Selection, range: Range): SessionEntry[] {
  return readRange(database, key, range).map(toEntry)
}

/** `announced` is the id of the event that announced the entry's call, or else of its own. */
export function readRange(
  database: Database,
  key: Selection,
  { after, before = Number.MAX_SAFE_INTEGER, limit }: Range,
  { condition, values }: Narrowing = { condition: 'TRUE', values: [] },
): (EntryRow & { announced: string | null })[] {
  const isForwards = after !== undefined
  // An entry has no details once the trail has dropped them, and is itself about to go.
  const rows = database.all<EntryRow & { announced: string | null }>(
    `SELECT *, (SELECT request FROM entries WHERE seq = coalesce(each.call, each.seq)) AS announced
     FROM ${ENTRIES_WITH_DETAILS} AS each
     WHERE ${IS_IN_PART} AND seq > ?3 AND seq < ?4 AND ${condition} AND details IS NOT NULL
     ORDER BY seq ${isForwards ? 'ASC' : 'DESC'} LIMIT ?5`,
    ...valuesOf(database, key),
    after ?? Number.MIN_SAFE_INTEGER,
    before,
    limit,
    ...values,
  )
  return isForwards ? rows : rows.reverse()
}

/** The `CALL` entry that the event with this id made. */
export function findCallEntry(
  database: Database,
  key: SessionKey,
  request: string,
): SessionEntry | undefined {
  const row = database.get<EntryRow>(
    `SELECT * FROM ${ENTRIES_WITH_DETAILS} WHERE session_id = ? AND request = ? AND type = 'CALL'`,
    findSession(database, key)?.id ?? null,
    request,
  )
  return row && toEntry(row)
}

/** The turns with the numbers `first` to `last`. */
export function readTurns(
  database: Database,
  key: Selection,
  first: number,
  last: number,
): SessionTurn[] {
  const rows = database.all<EntryRow>(
    `SELECT * FROM entries INDEXED BY entries_by_turn
     WHERE ${IS_IN_PART} AND turn BETWEEN ?3 AND ?4 AND ${IS_PART_OF_TURN} ORDER BY turn, seq`,
    ...valuesOf(database, key),
    first,
    last,
  )
  const turns = new Map<number, SessionTurn>()
  for (const entry of rows.map(toEntry).filter(({ agent }) => !agent)) {
    const { type, turn: number, cursor, at, text, reason, memories = [] } = entry
    const turn = turns.get(number)
    if (turn && type === 'REPLY') {
      // A host may report a failed request, and then succeed with its next try.
      Object.assign(turn, { ended: at, reply: text, failed: undefined })
    }
    if (turn && type === 'TURN_FAILED') Object.assign(turn, { failed: reason })
    if (turn && type === 'CAPTURED') turn.memories.push(...memories)
    if (!turn && type === 'PROMPT') {
      turns.set(number, { number, cursor, started: at, prompt: text, memories: [] })
    }
  }
  return [...turns.values()]
}

/** What `IS_IN_PART` takes. */
export function valuesOf(database: Database, key: Selection): [string | null, number | null] {
  return [key.projectIds ? JSON.stringify(key.projectIds) : null, openSession(database, key)]
}

/** The id under which the session's entries are, or null if it has none. */
function openSession(database: Database, key: SessionKey): number | null {
  const session = findSession(database, key)
  if (session && session.v1_last_seq !== null) convertSession(database, key)
  return session?.id ?? null
}

export function toEntry(row: EntryRow): SessionEntry {
  const { seq, at, turn, type, call, details, text } = row
  const { project: _, ...rest } = JSON.parse(details)
  return {
    cursor: seq,
    at,
    turn,
    type,
    ...rest,
    ...(call !== null && { call }),
    ...(type === 'RESULT' && row.trail_type === 'LOOKED' && { isLookup: true }),
    ...(text !== null && { text }),
  }
}
