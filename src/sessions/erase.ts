import { UserError } from '../core/errors.ts'
import type { SessionKey } from '../core/sessions.ts'
import type { Database } from '../store/database.ts'
import type { Store } from '../store/store.ts'
import { listSessionsIn } from './read-project.ts'
import { writeAfterSpool } from './spool.ts'
import { IS_IN_PART, IS_PART_OF_TURN, recordDatabase } from './tables.ts'
import { eraseFromTrail, quotes, withoutText } from './trail.ts'
import { reindex } from './trail-search.ts'

const NUMBERS = '(SELECT value FROM json_each(?1))'

/** The text may still be in the spool, so this waits for a lock where a reader would not. */
function drainedRecord(store: Store): Database {
  writeAfterSpool(store, [])
  return recordDatabase(store)
}

/**
 * Erases the prompts and replies of the turns that were captured as this memory. Each includes the
 * turns just before it that had no reply, since their prompts were stored with it.
 */
export function eraseCapturedText(store: Store, memoryIds: readonly string[]): void {
  const database = drainedRecord(store)
  const findTurns = `SELECT session_id, turn FROM entries
                     WHERE type = 'CAPTURED' AND details ->> '$.memories[0]' = ?`
  const erase = `UPDATE entries SET text = NULL
    WHERE session_id = ?1 AND turn <= ?2 AND text NOTNULL AND turn > coalesce((
      SELECT turn FROM entries
      WHERE session_id = ?1 AND turn < ?2 AND ${IS_PART_OF_TURN} AND type IN ('REPLY', 'CAPTURED')
      ORDER BY turn DESC LIMIT 1), 0)`
  database.transaction(() => {
    for (const id of memoryIds) {
      const turns = database.all<{ session_id: number; turn: number }>(findTurns, id)
      for (const { session_id, turn } of turns) database.run(erase, session_id, turn)
    }
  })
}

/** Erases all that was said in a project's sessions, or in one, up to a time. Returns the sessions. */
export function eraseSessionText(
  store: Store,
  projectIds: readonly string[],
  { session, before }: { session?: string; before: number },
): SessionKey[] {
  const database = drainedRecord(store)
  const sessions = listSessionsIn(database, projectIds, {}).filter(
    (each) => session === undefined || each.session === session,
  )
  const erase = `UPDATE entries SET text = NULL WHERE ${IS_IN_PART} AND at < ?3 AND text IS NOT NULL`
  database.transaction(() => {
    for (const { id } of sessions) database.run(erase, JSON.stringify(projectIds), id, before)
  })
  return sessions
}

/**
 * Erases the command, paths and reason of trail entries, and of the other entries about the same
 * calls. Returns how many entries of the trail that changed.
 */
export function eraseEntries(store: Store, seqs: readonly number[]): number {
  const database = drainedRecord(store)
  return database.transaction(() => {
    const missing = seqs.find((seq) => !database.get('SELECT 1 FROM audit WHERE seq = ?', seq))
    if (missing !== undefined) {
      throw new UserError(
        `The trail has no entry ${missing}. \`belay log --json\` shows each \`seq\`.`,
      )
    }
    const related = database.all<{ seq: number; trail_seq: number | null; details: string | null }>(
      `WITH calls AS (SELECT call FROM entries WHERE trail_seq IN ${NUMBERS})
       SELECT seq, trail_seq, details FROM entries WHERE seq IN calls OR call IN calls`,
      JSON.stringify(seqs),
    )
    for (const { seq, details } of related) if (details) eraseOutsideTrail(database, seq, details)
    const inTrail = new Set([...seqs, ...related.flatMap(({ trail_seq }) => trail_seq ?? [])])
    const erased = [...inTrail].filter((seq) => eraseFromTrail(database, seq))
    reindex(database, erased)
    return erased.length
  })
}

/** Erases a text from the rest of the record: calls that never finished, prompts and replies. */
export function eraseFromRecord(store: Store, text: string): number {
  const database = drainedRecord(store)
  return database.transaction(() => {
    const query = 'SELECT seq, details FROM entries WHERE instr(details, ?)'
    const rows = database.all<{ seq: number; details: string }>(
      query,
      JSON.stringify(text).slice(1, -1),
    )
    const calls = rows.filter(({ details }) => quotes(JSON.parse(details), text))
    for (const { seq, details } of calls) eraseOutsideTrail(database, seq, details)
    const turns = database.run('UPDATE entries SET text = NULL WHERE instr(text, ?)', text)
    return calls.length + turns.changes
  })
}

function eraseOutsideTrail(database: Database, seq: number, details: string): void {
  database.run('UPDATE entries SET details = ? WHERE seq = ?', withoutText(details), seq)
}
