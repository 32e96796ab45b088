// The hash chain over the entries that make up the audit trail.

import { createHash } from 'node:crypto'
import type { EntryDetails, TrailType } from '../core/entry.ts'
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

/** The event of an entry that vouches for an erased one. */
export const ERASURE = 'erase'

/** What such an entry says: the erased one's own hash, and the hash of what is left of it. */
export interface Erasure {
  seq: number
  hash: string
  remainder?: string
}

export function erasureIn({ details }: TrailRow): Erasure | undefined {
  return details.startsWith(`{"event":"${ERASURE}"`) ? JSON.parse(details).erases : undefined
}

export function isErased({ details }: TrailRow): boolean {
  return details.endsWith('"erased":true}') && withoutText(details) === details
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
    seq,
    at,
    type,
    host,
    session,
    project,
    request,
    details,
    hash,
  )
  database.run('UPDATE audit_ends SET last_seq = ?, last_hash = ?', seq, hash)
  return seq
}

/** Whether a text is in the parts of an entry that erasing would take out. */
export function quotes(entry: Omit<EntryDetails, 'type'>, text: string): boolean {
  const { command, paths = [], reason } = entry
  return [command, ...paths, reason].some((part) => part?.includes(text))
}

/** An entry's details without what may quote someone, and marked if there was any. */
export function withoutText(details: string): string {
  const { command, paths, reason, ...rest } = JSON.parse(details)
  return (command ?? paths ?? reason) ? JSON.stringify({ ...rest, erased: true }) : details
}

/**
 * Erases an entry's text, and says whether it had any. The entry keeps its hash, on which the next
 * one builds, and a new entry vouches for what is left of it. Call it inside a transaction.
 */
export function eraseFromTrail(database: Database, seq: number): boolean {
  const rowAt = (at: number) => database.get<TrailRow>('SELECT * FROM audit WHERE seq = ?', at)
  const row = rowAt(seq)
  if (!row) return false
  const details = withoutText(row.details)
  if (details === row.details) return false
  const previous = rowAt(seq - 1)?.hash ?? readEnds(database).pruned_hash
  // Erasing must not turn an entry that was tampered with into one that verifies.
  const isIntact = hashRow(previous, row) === row.hash
  const remainder = isIntact ? hashRow(previous, { ...row, details }) : undefined
  database.run('UPDATE audit SET details = ? WHERE seq = ?', details, seq)
  appendToTrail(database, {
    ...row,
    at: Date.now(),
    type: 'ACTION',
    request: `erase ${seq}`,
    details: JSON.stringify({
      event: ERASURE,
      by: 'audit',
      status: `erased the text of entry ${seq}`,
      project: JSON.parse(details).project,
      erases: { seq, hash: row.hash, remainder },
    }),
  })
  return true
}
