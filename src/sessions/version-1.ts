// Version 1 kept a session in two tables, `audit` and `moments`, with no order between them. Each
// such session is put in order, by time, when it is first read.

import type { SessionKey } from '../core/sessions.ts'
import type { Database } from '../store/database.ts'
import type { SessionRow } from './tables.ts'

/** A moment was noted once it was answered, and belongs before the entries that it caused. */
const MOMENTS = `
  SELECT CAST(at - ms - 1 AS INTEGER) AS at, rowid AS written, request, NULL AS trail_seq,
    CASE event
      WHEN 'session-start' THEN 'STARTED' WHEN 'prompt' THEN 'PROMPT'
      WHEN 'pre-compact' THEN 'COMPACTED' WHEN 'subagent-start' THEN 'SUBAGENT_STARTED'
      WHEN 'subagent-stop' THEN 'SUBAGENT_STOPPED' WHEN 'turn-end' THEN 'REPLY'
      WHEN 'session-end' THEN 'ENDED' END AS type,
    json_patch('{}', json_object('event', event, 'agent', json(agent))) AS details,
    event = 'prompt' AND agent IS NULL AS begins_turn, NULL AS project
  FROM moments WHERE session = ?1 AND host = ?2 AND type IS NOT NULL`

const TRAIL = `
  SELECT at, seq, request, seq,
    iif(details ->> 'event' = 'post-tool' AND details ->> 'by' IS NULL, 'RESULT', type), NULL, 0,
    project
  FROM audit INDEXED BY audit_by_session WHERE session = ?1 AND host = ?2 AND seq <= ?3`

/** Its entries get negative cursors, which puts them before any that the session has gained since. */
export function convertSession(database: Database, { host, session }: SessionKey): void {
  database.transaction(() => {
    const query = 'SELECT * FROM sessions WHERE host = ? AND session = ?'
    const row = database.get<SessionRow>(query, host, session)
    if (!row || row.v1_last_seq === null) return
    const lowest = database.get<{ seq: number }>('SELECT seq FROM entries ORDER BY seq LIMIT 1')
    database.run(
      `INSERT INTO entries (seq, session_id, turn, at, type, request, trail_seq, details, project)
       SELECT ?4 - 1 - count(*) OVER () + row_number() OVER in_order, ?5,
         sum(begins_turn) OVER in_order, at, type, request, trail_seq, details, nullif(project, ?6)
       FROM (${MOMENTS} UNION ALL ${TRAIL})
       WINDOW in_order AS (ORDER BY at, trail_seq, written)`,
      session,
      host,
      row.v1_last_seq,
      Math.min(0, lowest?.seq ?? 0),
      row.id,
      row.project,
    )
    database.run('UPDATE sessions SET v1_last_seq = NULL WHERE id = ?', row.id)
  })
}

export function isFromVersion1({ cursor }: { cursor: number }): boolean {
  return cursor < 0
}
