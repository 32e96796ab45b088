// What Belay costs: the time that it takes to answer, and the context that it adds.

import type { Database } from '../store/database.ts'

export interface Latency {
  at: number
  ms: number
}

/** As `2027-01-31`, by this machine's clock. */
export function localDay(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export function addContextLength(
  database: Database,
  host: string,
  at: number,
  length: number,
): void {
  database.run(
    'INSERT INTO days VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET context = context + excluded.context',
    ...[localDay(at), host, length],
  )
}

/** The characters of context that each host was given on a day. */
export function readContextLengths(database: Database, day: string): Record<string, number> {
  const query = 'SELECT host, context FROM days WHERE day = ?'
  const rows = database.all<{ host: string; context: number }>(query, day)
  return Object.fromEntries(rows.map(({ host, context }) => [host, context]))
}

/** How long the latest events took. Version 1 noted this in `moments`. */
export function readLatencies(database: Database, limit: number): Latency[] {
  const recent = database.all<Latency>(
    'SELECT at, ms FROM entries WHERE seq > 0 AND ms IS NOT NULL ORDER BY seq DESC LIMIT ?',
    limit,
  )
  const older = 'SELECT at, ms FROM moments ORDER BY rowid DESC LIMIT ?'
  return [...recent, ...database.all<Latency>(older, limit - recent.length)]
}
