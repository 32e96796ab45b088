// The audit trail: the record's verdicts, results, failures and what plugins added, without text.

import type { SQLInputValue } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import type { TrailEntry } from '../core/entry.ts'
import type { Database } from '../store/database.ts'
import type { Store } from '../store/store.ts'
import { openRecord } from './spool.ts'
import { type Erasure, erasureIn, hashRow, isErased, readEnds, type TrailRow } from './trail.ts'
import { INDEXED_MATCHES, indexQuery, lastIndexedSeq, SEARCHED_TEXT } from './trail-search.ts'

const PAGE = 2000

export interface Filter {
  /** All the ids of one project. */
  projectIds?: readonly string[]
  session?: string
  host?: string
  type?: TrailEntry['type']
  /** Milliseconds since the epoch. */
  since?: number
  /** Text in the tool, the command, the paths, the reason or an id. */
  containing?: string
}

/** The last `limit` entries that match, oldest first. */
export function latest(store: Store, filter: Filter, limit: number): TrailEntry[] {
  return readRows(openRecord(store), filter, { after: 0, limit, order: 'DESC' })
    .reverse()
    .map(toEntry)
}

/** Every entry after `seq` that matches, oldest first, read a page at a time. */
export function* entriesAfter(store: Store, filter: Filter, seq: number): Generator<TrailEntry> {
  for (const row of rowsAfter(openRecord(store), filter, seq)) yield toEntry(row)
}

function* rowsAfter(database: Database, filter: Filter, seq: number): Generator<TrailRow> {
  for (let after: number | undefined = seq; after !== undefined; ) {
    const rows = readRows(database, filter, { after, limit: PAGE, order: 'ASC' })
    yield* rows
    after = rows[PAGE - 1]?.seq
  }
}

/** How many calls and prompts were denied in each of a project's sessions. */
export function countDenials(store: Store, projectIds: readonly string[]): Map<string, number> {
  const rows = openRecord(store).all<{ session: string; amount: number }>(
    `SELECT session, count(*) AS amount FROM audit INDEXED BY audit_notable
     WHERE type != 'ACTION' AND type = 'DENIED' AND project IN (SELECT value FROM json_each(?))
     GROUP BY session`,
    JSON.stringify(projectIds),
  )
  return new Map(rows.map(({ session, amount }) => [session, amount]))
}

export function lastSeq(store: Store): number {
  return readEnds(openRecord(store)).last_seq
}

/** A piece of a query, with the values of its parameters. */
type Clause = [sql: string, ...values: (SQLInputValue | undefined)[]]

/** One query for each of the project's ids, since an index gives the order only within one. */
function readRows(
  database: Database,
  filter: Filter,
  { after, limit, order }: { after: number; limit: number; order: 'ASC' | 'DESC' },
): TrailRow[] {
  const queries = sourcesFor(database, filter, after).flatMap((source) =>
    (filter.projectIds ?? [undefined]).map((project) => [source, ...conditions(filter, project)]),
  )
  const rows = queries.flatMap((clauses) => {
    const sql = clauses.map(([text]) => text).join(' AND ')
    const values = clauses.flatMap(([, ...given]) => given.map((value) => value ?? null))
    const query = `SELECT * FROM ${sql} ORDER BY seq ${order} LIMIT ?`
    return database.all<TrailRow>(query, ...values, limit)
  })
  return rows.sort((a, b) => (order === 'ASC' ? a.seq - b.seq : b.seq - a.seq)).slice(0, limit)
}

/** There are no statistics to plan by, and the wrong index reads a million rows one by one. */
function sourcesFor(database: Database, filter: Filter, after: number): Clause[] {
  const { session, host, type, since, containing } = filter
  if (session) return [['audit INDEXED BY audit_by_session WHERE seq > ?', after]]
  if (type && type !== 'ACTION') {
    return [["audit INDEXED BY audit_notable WHERE type != 'ACTION' AND seq > ?", after]]
  }
  if (!containing) {
    return [[`audit ${host || since ? 'INDEXED BY audit_by_project' : ''} WHERE seq > ?`, after]]
  }
  const query = indexQuery(containing)
  if (!query) return [['audit NOT INDEXED WHERE seq > ?', after]]
  const lastIndexed = lastIndexedSeq(database)
  return [
    [`${INDEXED_MATCHES} WHERE seq > ? AND seq <= ?`, query, after, lastIndexed],
    ['audit NOT INDEXED WHERE seq > ?', Math.max(after, lastIndexed)],
  ]
}

function conditions(filter: Filter, project: string | undefined): Clause[] {
  const { session, host, type, since, containing } = filter
  const all: Clause[] = [
    // The text as JSON spells it is quick to look for, and rules out nearly every entry.
    ['details GLOB ?', containing ? globFor(JSON.stringify(containing).slice(1, -1)) : undefined],
    ['project = ?', project],
    ['session = ?', session],
    ['host = ?', host],
    ['type = ?', type],
    ['at >= ?', since],
    [`instr(${SEARCHED_TEXT}, ?)`, containing || undefined],
  ]
  return all.filter(([, value]) => value !== undefined)
}

function globFor(text: string): string {
  return `*${text.replace(/[*?[]/g, '[$&]')}*`
}

/** Where a project's id is not its path, the details hold the path, and that is what is shown. */
function toEntry({ seq, at, type, host, session, project, details, hash }: TrailRow): TrailEntry {
  const time = new Date(at).toISOString()
  return { seq, at: time, type, host, session, project, ...JSON.parse(details), hash }
}

export interface Verification {
  ok: boolean
  entries: number
  /** How many of them have had their text erased, if any have. */
  erased?: number
  /** The hash of the last entry. Kept elsewhere, it shows if the whole chain is rewritten. */
  head: string
  problem?: string
}

export function verify(store: Store): Verification {
  const database = openRecord(store)
  // One snapshot, so that entries added or pruned meanwhile are not taken for tampering.
  database.exec('BEGIN')
  try {
    const ends = readEnds(database)
    let { pruned_seq: seq, pruned_hash: head } = ends
    /** Erased entries that no later entry has vouched for yet. */
    const unexplained = new Map<number, Erasure>()
    let erased: number | undefined
    const result = (problem?: string, lastGood = seq): Verification => {
      return { ok: !problem, entries: lastGood - ends.pruned_seq, erased, head, problem }
    }
    for (const row of rowsAfter(database, {}, seq)) {
      if (row.seq !== seq + 1) return result(`Entry ${seq + 1} has been removed.`)
      const hash = hashRow(head, row)
      if (hash !== row.hash) {
        if (!isErased(row)) return result(`Entry ${row.seq} has been altered.`)
        unexplained.set(row.seq, { seq: row.seq, hash: row.hash, remainder: hash })
      }
      const erasure = erasureIn(row)
      if (erasure && isDeepStrictEqual(erasure, unexplained.get(erasure.seq))) {
        unexplained.delete(erasure.seq)
        erased = (erased ?? 0) + 1
      }
      seq = row.seq
      head = row.hash
    }
    const [altered] = unexplained.keys()
    if (altered) return result(`Entry ${altered} has been altered.`, altered - 1)
    if (seq < ends.last_seq) return result(`Entry ${seq + 1} has been removed.`)
    return result(head === ends.last_hash ? undefined : `Entry ${seq} is not the one written.`)
  } finally {
    database.exec('COMMIT')
  }
}
