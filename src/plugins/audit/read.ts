import type { SQLInputValue } from 'node:sqlite'
import type { Entry } from '../../core/entry.ts'
import type { Store } from '../../store/store.ts'
import { auditDatabase, endsOf, entryOf, hashOf, type Row } from './trail.ts'

const PAGE = 2000

export interface Filter {
  project?: string
  session?: string
  host?: string
  type?: Entry['type']
  /** Milliseconds since the epoch. */
  since?: number
  /** Text in the command, the paths or the reason. */
  containing?: string
}

/** The last `limit` entries that match, oldest first. */
export function latest(store: Store, filter: Filter, limit: number): Entry[] {
  const { sql, values } = select(filter, 0)
  const rows = auditDatabase(store).all<Row>(`${sql} ORDER BY seq DESC LIMIT ?`, ...values, limit)
  return rows.reverse().map(entryOf)
}

/** Every entry after `seq` that matches, oldest first, read a page at a time. */
export function* entriesAfter(store: Store, filter: Filter, seq: number): Generator<Entry> {
  for (const row of rowsAfter(store, filter, seq)) yield entryOf(row)
}

function* rowsAfter(store: Store, filter: Filter, seq: number): Generator<Row> {
  for (let after: number | undefined = seq; after !== undefined; ) {
    const { sql, values } = select(filter, after)
    const rows = auditDatabase(store).all<Row>(`${sql} ORDER BY seq LIMIT ?`, ...values, PAGE)
    yield* rows
    after = rows[PAGE - 1]?.seq
  }
}

export function lastSeq(store: Store): number {
  return endsOf(auditDatabase(store)).last_seq
}

function select(filter: Filter, after: number): { sql: string; values: SQLInputValue[] } {
  const { project, session, host, type, since, containing } = filter
  const conditions: [string, SQLInputValue | undefined][] = [
    ['seq > ?', after],
    ['project = ?', project],
    ['session = ?', session],
    ['host = ?', host],
    ['type = ?', type],
    ['at >= ?', since],
    [
      'instr(CAST(details AS BLOB), CAST(? AS BLOB))',
      containing && JSON.stringify(containing).slice(1, -1),
    ],
  ]
  const given = conditions.filter(([, value]) => value !== undefined)
  const where = given.map(([condition]) => condition).join(' AND ')
  const values = given.map(([, value]) => value ?? null)
  // There are no statistics to plan by, and the wrong index reads a million rows one by one.
  if (session)
    return { sql: `SELECT * FROM audit INDEXED BY audit_by_session WHERE ${where}`, values }
  if (type && type !== 'ACTION') {
    const notable = "audit INDEXED BY audit_notable WHERE type != 'ACTION'"
    return { sql: `SELECT * FROM ${notable} AND ${where}`, values }
  }
  const index = containing ? 'NOT INDEXED' : host || since ? 'INDEXED BY audit_by_project' : ''
  return { sql: `SELECT * FROM audit ${index} WHERE ${where}`, values }
}

export interface Verification {
  ok: boolean
  entries: number
  /** The hash of the last entry. Kept elsewhere, it shows if the whole chain is rewritten. */
  head: string
  problem?: string
}

export function verify(store: Store): Verification {
  const database = auditDatabase(store)
  // One snapshot, so that entries added or pruned meanwhile are not taken for tampering.
  database.exec('BEGIN')
  try {
    const ends = endsOf(database)
    let { pruned_seq: seq, pruned_hash: head } = ends
    const result = (problem?: string): Verification => {
      return { ok: !problem, entries: seq - ends.pruned_seq, head, problem }
    }
    for (const row of rowsAfter(store, {}, seq)) {
      if (row.seq !== seq + 1) return result(`Entry ${seq + 1} has been removed.`)
      if (row.hash !== hashOf(head, row)) return result(`Entry ${row.seq} has been altered.`)
      seq = row.seq
      head = row.hash
    }
    if (seq < ends.last_seq) return result(`Entry ${seq + 1} has been removed.`)
    return result(head === ends.last_hash ? undefined : `Entry ${seq} is not the one written.`)
  } finally {
    database.exec('COMMIT')
  }
}
