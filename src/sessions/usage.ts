// What Belay costs: the time that it takes to answer, and the context that it adds.

import type { Database } from '../store/database.ts'
import type { Source } from './batch.ts'
import { listSessionsIn } from './read-project.ts'
import { IS_IN_PART } from './tables.ts'

export interface Latency {
  at: number
  ms: number
}

export interface ContextLength {
  day: string
  host: string
  /** In characters. */
  context: number
}

/** Version 1 noted both costs in `moments`, and only for events other than a tool's. */
const MOMENTS = `SELECT moments.* FROM moments JOIN sessions USING (host, session)
  WHERE project IN (SELECT value FROM json_each(?1)) AND at >= ?2`

/** As `2027-01-31`, by this machine's clock. */
export function localDay(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export function addContextLength(
  database: Database,
  { projectId, host }: Source,
  at: number,
  length: number,
): void {
  database.run(
    'INSERT INTO days VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET context = context + excluded.context',
    localDay(at),
    projectId,
    host,
    length,
  )
}

/** What each host was given on each day in a project, from a midnight on. */
export function readContextLengths(
  database: Database,
  projectIds: readonly string[],
  since: number,
): ContextLength[] {
  return database.all(
    `SELECT day, host, sum(context) AS context FROM (
       SELECT day, host, context FROM days
       WHERE project IN (SELECT value FROM json_each(?1)) AND day >= ?3
       UNION ALL
       SELECT date(at / 1000, 'unixepoch', 'localtime'), host, context FROM (${MOMENTS}) WHERE context > 0)
     GROUP BY day, host`,
    JSON.stringify(projectIds),
    since,
    localDay(since),
  )
}

/** How long a project's events took since a time. Past `most`, those of its latest sessions are a sample. */
export function readLatencies(
  database: Database,
  projectIds: readonly string[],
  since: number,
  most: number,
): { latencies: Latency[]; isSample: boolean } {
  const ids = JSON.stringify(projectIds)
  const found: Latency[] = []
  for (const { id } of listSessionsIn(database, projectIds, { since })) {
    if (found.length > most) break
    const query = `SELECT at, ms FROM entries INDEXED BY entries_by_session
      WHERE ${IS_IN_PART} AND at >= ?3 AND ms IS NOT NULL ORDER BY seq DESC LIMIT ?4`
    found.push(...database.all<Latency>(query, ids, id, since, most + 1 - found.length))
  }
  const older = database.all<Latency>(`SELECT at, ms FROM (${MOMENTS}) LIMIT ?3`, ids, since, most)
  return {
    latencies: [...found, ...older].slice(0, most),
    isSample: found.length > most || older.length > 0,
  }
}
