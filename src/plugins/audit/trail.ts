import { createHash } from 'node:crypto'
import type { Config } from '../../config/index.ts'
import type { Entry, EntryDetails, Setting } from '../../core/entry.ts'
import type { Database } from '../../store/database.ts'
import type { Schema, Store } from '../../store/store.ts'

const ENTRIES_BETWEEN_PRUNES = 256
const DAY_MS = 24 * 3_600_000

/** `audit_ends` holds both ends of the chain, so that entries cut from either one are missed. */
const SCHEMA: Schema = {
  owner: 'audit',
  file: 'events.db',
  migrations: [
    `CREATE TABLE audit (
       seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, type TEXT NOT NULL, host TEXT NOT NULL,
       session TEXT NOT NULL, project TEXT NOT NULL, request TEXT NOT NULL, details TEXT NOT NULL,
       hash TEXT NOT NULL);
     CREATE INDEX audit_by_session ON audit (session, request);
     CREATE INDEX audit_by_project ON audit (project, seq, at, host);
     CREATE INDEX audit_notable ON audit (type, project) WHERE type != 'ACTION';
     CREATE TABLE audit_ends (
       pruned_seq INTEGER, pruned_hash TEXT, last_seq INTEGER, last_hash TEXT);
     INSERT INTO audit_ends VALUES (0, '', 0, '')`,
  ],
}

export interface Row {
  seq: number
  at: number
  type: Entry['type']
  host: string
  session: string
  project: string
  request: string
  details: string
  hash: string
}

export interface Ends {
  pruned_seq: number
  pruned_hash: string
  last_seq: number
  last_hash: string
}

export function auditDatabase(store: Store): Database {
  return store.open(SCHEMA)
}

export function endsOf(database: Database): Ends {
  const ends = database.get<Ends>('SELECT * FROM audit_ends')
  if (!ends) throw new Error('the record of where the audit trail starts and ends is missing')
  return ends
}

export function hashOf(previous: string, row: Omit<Row, 'hash'>): string {
  const { seq, at, type, host, session, project, request, details } = row
  const content = JSON.stringify([
    previous,
    seq,
    at,
    type,
    host,
    session,
    project,
    request,
    details,
  ])
  return createHash('sha256').update(content).digest('hex')
}

/** Adds what one event did, unless a retry or a second copy of it has done so already. */
export function append(
  store: Store,
  { id, name, host, session, project, agent }: Setting,
  happenings: readonly EntryDetails[],
  retention: Config['audit'],
): void {
  if (happenings.length === 0) return
  const database = auditDatabase(store)
  database.transaction(() => {
    const written = 'SELECT type, details FROM audit WHERE session = ? AND request = ?'
    const known = database.all<Row>(written, session, id)
    let { last_seq: seq, last_hash: hash } = endsOf(database)
    for (const { type, ...rest } of happenings) {
      const details = JSON.stringify({ event: name, agent, ...rest })
      if (known.some((row) => row.type === type && row.details === details)) continue
      const at = Date.now()
      hash = hashOf(hash, { seq: ++seq, at, type, host, session, project, request: id, details })
      const insert = 'INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)'
      database.run(insert, seq, at, type, host, session, project, id, details, hash)
      if (seq % ENTRIES_BETWEEN_PRUNES === 0) prune(database, seq, retention)
    }
    database.run('UPDATE audit_ends SET last_seq = ?, last_hash = ?', seq, hash)
  })
}

/** Drops a few of the oldest entries that are past the bounds. The chain then starts after them. */
function prune(
  database: Database,
  last: number,
  { keep_days, keep_entries }: Config['audit'],
): void {
  const oldest = database.all<Row>(
    'SELECT seq, at, hash FROM audit ORDER BY seq LIMIT ?',
    ENTRIES_BETWEEN_PRUNES * 4,
  )
  const since = Date.now() - keep_days * DAY_MS
  const firstKept = oldest.findIndex(({ seq, at }) => at >= since && seq > last - keep_entries)
  const newestDropped = firstKept < 0 ? oldest.at(-1) : oldest[firstKept - 1]
  if (!newestDropped) return
  const { seq, hash } = newestDropped
  database.run('DELETE FROM audit WHERE seq <= ?', seq)
  database.run('UPDATE audit_ends SET pruned_seq = ?, pruned_hash = ?', seq, hash)
}

export function entryOf({ seq, at, type, host, session, project, details, hash }: Row): Entry {
  const time = new Date(at).toISOString()
  return { seq, at: time, type, host, session, project, ...JSON.parse(details), hash }
}
