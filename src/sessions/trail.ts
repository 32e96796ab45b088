// The hash chain over the entries that make up the audit trail.

import { createHash } from 'node:crypto'
import type { TrailType } from '../core/entry.ts'
import type { Database } from '../store/database.ts'

export interface TrailRow {
  seq: number
  at: number
  type: TrailType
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

export function readEnds(database: Database): Ends {
  const ends = database.get<Ends>('SELECT * FROM audit_ends')
  if (!ends) throw new Error('the record of where the audit trail starts and ends is missing')
  return ends
}

export function hashRow(previous: string, row: Omit<TrailRow, 'hash'>): string {
  const { seq, at, type, host, session, project, request, details } = row
  const content = [previous, seq, at, type, host, session, project, request, details]
  return createHash('sha256').update(JSON.stringify(content)).digest('hex')
}

/** Adds a link to the chain, and returns its number. Call it inside a transaction. */
export function appendToTrail(database: Database, row: Omit<TrailRow, 'seq' | 'hash'>): number {
  const { at, type, host, session, project, request, details } = row
  const ends = readEnds(database)
  const seq = ends.last_seq + 1
  const hash = hashRow(ends.last_hash, { ...row, seq })
  database.run(
    'INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[seq, at, type, host, session, project, request, details, hash],
  )
  database.run('UPDATE audit_ends SET last_seq = ?, last_hash = ?', seq, hash)
  return seq
}
