// The record as one project sees it. A session that moves on to another project is split between them.

import type { SessionEntry, SessionKey, SessionSummary } from '../core/sessions.ts'
import type { Database } from '../store/database.ts'
import {
  findSession,
  type Narrowing,
  type Range,
  readRange,
  type Selection,
  toEntry,
  valuesOf,
} from './read.ts'
import { IS_IN_PART, IS_PART_OF_TURN, PROJECT_IDS } from './tables.ts'

/** Narrows entries to some types, or to the calls that the events with these ids announced. */
export type Only = { types: readonly SessionEntry['type'][] } | { requests: readonly string[] }

/** For a `CALL` or a `RESULT`, `request` is the id of the event that announced the call. */
export type CallEntry = SessionEntry & { request?: string }

const SESSIONS_OF_PROJECT = `
  SELECT id, host, session, started, last, turns FROM sessions
  WHERE project IN ${PROJECT_IDS} OR id IN (
    SELECT session_id FROM entries INDEXED BY entries_elsewhere
    WHERE project IS NOT NULL AND project IN ${PROJECT_IDS})`

/** The cursor of the newest entry of any session. */
export function latestCursor(database: Database): number {
  return database.get<{ seq: number | null }>('SELECT max(seq) AS seq FROM entries')?.seq ?? 0
}

/** The sessions that have worked in a project since a time, the most recently active first. */
export function listSessionsIn(
  database: Database,
  projectIds: readonly string[],
  { limit = -1, since = 0 },
): (SessionSummary & { id: number })[] {
  const query = `SELECT * FROM (${SESSIONS_OF_PROJECT}) WHERE last >= ?2 ORDER BY last DESC LIMIT ?3`
  return database.all(query, JSON.stringify(projectIds), since, limit)
}

export function findSessionIn(
  database: Database,
  part: Required<Selection>,
): SessionSummary | undefined {
  const query = `SELECT * FROM (${SESSIONS_OF_PROJECT}) WHERE id = ?2`
  return database.get(query, ...valuesOf(database, part))
}

/** The ids of the projects that a session has worked in. */
export function listProjectsOf(database: Database, key: SessionKey): string[] {
  const rows = database.all<{ project: string }>(
    `SELECT project FROM sessions WHERE id = ?1 AND project IS NOT NULL UNION
     SELECT project FROM entries INDEXED BY entries_elsewhere
     WHERE project IS NOT NULL AND session_id = ?1`,
    findSession(database, key)?.id ?? null,
  )
  return rows.map(({ project }) => project)
}

/** As `readEntries`, but a `CALL` is left out once a result or a denial stands for it. */
export function readSteps(
  database: Database,
  key: Selection,
  range: Range,
  only?: Only,
): CallEntry[] {
  return readRange(database, key, range, narrowingFor(only)).map((row) => {
    const isCall = row.type === 'CALL' || row.type === 'RESULT'
    return { ...toEntry(row), request: (isCall && row.announced) || undefined }
  })
}

function narrowingFor(only: Only | undefined): Narrowing {
  const isStep = "(type != 'CALL' OR call_key IS NOT NULL)"
  const given = '(SELECT value FROM json_each(?6))'
  if (!only) return { condition: isStep, values: [] }
  if ('types' in only) {
    return { condition: `type IN ${given} AND ${isStep}`, values: [JSON.stringify(only.types)] }
  }
  const calls = `SELECT seq FROM entries INDEXED BY entries_by_request
                 WHERE session_id = ?2 AND request IN ${given}`
  return {
    condition: `type IN ('CALL', 'RESULT') AND coalesce(call, seq) IN (${calls}) AND ${isStep}`,
    values: [JSON.stringify(only.requests)],
  }
}

/** The text of the first prompt that has any. */
export function findFirstPrompt(database: Database, part: Required<Selection>): string | undefined {
  const first = database.get<{ text: string }>(
    `SELECT text FROM entries INDEXED BY entries_by_turn
     WHERE ${IS_IN_PART} AND ${IS_PART_OF_TURN} AND text IS NOT NULL ORDER BY turn, seq LIMIT 1`,
    JSON.stringify(part.projectIds),
    findSession(database, part)?.id ?? null,
  )
  return first?.text
}

/** The sessions of all projects that did anything since a time, each with the project it is in now. */
export function listRecentSessions(
  database: Database,
  since: number,
  limit: number,
): (SessionKey & { project: string })[] {
  return database.all(
    `SELECT host, session, coalesce(
       (SELECT project FROM entries WHERE session_id = id ORDER BY seq DESC LIMIT 1), project) AS project
     FROM sessions WHERE last >= ? AND sessions.project IS NOT NULL ORDER BY last DESC LIMIT ?`,
    since,
    limit,
  )
}
