import type { Config } from '../../config/index.ts'
import type { HookEvent } from '../../core/events.ts'
import type { Database } from '../../store/database.ts'
import type { Schema, Store } from '../../store/store.ts'

const SAMPLE_EVERY_MS = 10_000
const MOST_SAMPLED = 500
const ROWS_BETWEEN_PRUNES = 256
const DAY_MS = 24 * 3_600_000

/**
 * What the page shows beside the trail: when sessions began, were prompted and ended, how long
 * Belay took, and how many characters it added. It holds no text. `agent` is JSON.
 */
const SCHEMA: Schema = {
  owner: 'activity',
  file: 'events.db',
  migrations: [
    `CREATE TABLE sessions (
       host TEXT, session TEXT, project TEXT NOT NULL, started INTEGER NOT NULL, last INTEGER NOT NULL,
       prompts INTEGER NOT NULL, PRIMARY KEY (host, session)) WITHOUT ROWID;
     CREATE INDEX sessions_by_time ON sessions (last);
     CREATE TABLE moments (
       at INTEGER NOT NULL, host TEXT NOT NULL, session TEXT NOT NULL, request TEXT NOT NULL,
       event TEXT NOT NULL, agent TEXT, ms REAL NOT NULL, context INTEGER NOT NULL,
       UNIQUE (session, request));
     CREATE TABLE days (day TEXT, host TEXT, context INTEGER NOT NULL, PRIMARY KEY (day, host))`,
  ],
}

export interface Moment {
  event: HookEvent
  /** From reading the payload to having the answer. */
  ms: number
  /** The characters of context in the answer. */
  context: number
}

export function activityDatabase(store: Store): Database {
  return store.open(SCHEMA)
}

const sampled = new Map<string, number>()

/** Tool events are the many, so one that adds no context is only sampled. */
export function isWorthNoting({ event, context }: Moment): boolean {
  if (!('tool' in event) || context > 0) return true
  const key = `${event.name} ${event.session}`
  if (Date.now() - (sampled.get(key) ?? 0) < SAMPLE_EVERY_MS) return false
  if (sampled.size >= MOST_SAMPLED) sampled.clear()
  sampled.set(key, Date.now())
  return true
}

export function noteMoment(
  store: Store,
  { event, ms, context }: Moment,
  { keep_days }: Config['audit'],
  at = Date.now(),
): void {
  const { id, name, host, session, project, agent } = event
  const database = activityDatabase(store)
  database.transaction(() => {
    const { changes, rowid } = database.run(
      'INSERT OR IGNORE INTO moments VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[at, host, session, id, name, agent ? JSON.stringify(agent) : null, ms, context],
    )
    if (changes === 0) return
    database.run(
      `INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET last = excluded.last, prompts = prompts + excluded.prompts`,
      ...[host, session, project, at, at, Number(name === 'prompt')],
    )
    if (context > 0) {
      const add =
        'INSERT INTO days VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET context = context + excluded.context'
      database.run(add, localDay(at), host, context)
    }
    if (rowid % ROWS_BETWEEN_PRUNES === 0) prune(database, at - keep_days * DAY_MS)
  })
}

/** As `2027-01-31`, by this machine's clock. */
export function localDay(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

function prune(database: Database, before: number): void {
  const oldest = 'SELECT rowid FROM moments ORDER BY rowid LIMIT ?'
  database.run(
    `DELETE FROM moments WHERE at < ? AND rowid IN (${oldest})`,
    before,
    ROWS_BETWEEN_PRUNES * 4,
  )
  database.run('DELETE FROM sessions WHERE last < ?', before)
  database.run('DELETE FROM days WHERE day < ?', localDay(before))
}
