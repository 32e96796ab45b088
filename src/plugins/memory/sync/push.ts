import { UserError } from '../../../core/errors.ts'
import type { Memory } from '../../../core/memory.ts'
import { inShortTransactions } from '../../../store/bulk.ts'
import { fingerprintOf } from '../fingerprint.ts'
import { fromRow, type Row } from '../memory.ts'
import { scrub } from '../scrub.ts'
import { afterEdits, afterForgetting, type Base, NO_BASE } from './base.ts'
import type { Clone, Link } from './clone.ts'
import { has, latestId, parseHistory } from './history.ts'
import type { Change } from './merge.ts'
import { BatchMerge } from './merge-batch.ts'
import { digestParts } from './parts.ts'
import { withReceipt } from './receipt.ts'
import { BATCH, bodyOf, LARGEST_BODY, type Shared } from './record.ts'
import type { Team } from './team.ts'

/** One memory's rows in the outbox. */
interface Queued {
  id: string
  seq: number
  saved_at: string | null
}

interface Outgoing extends Queued {
  /** Absent if there is nothing that may be sent. */
  change?: Change
  bytes?: number
  isRefused?: boolean
}

export interface Pushed {
  /** How many memories left the outbox. */
  taken: number
  /** How many of those were news to the database. */
  sent: number
}

/** Sends one batch from the outbox. */
export async function pushSome(clone: Clone, team: Team): Promise<Pushed> {
  const batch = nextBatch(clone)
  if (batch.length === 0) return { taken: 0, sent: 0 }
  const changes = batch.flatMap(({ change }) => change ?? [])
  await inShortTransactions(clone.database, changes, (change) => prepare(clone, change))
  const merged = new BatchMerge(team, clone.project)
  const written = await withReceipt(clone, (receipt) =>
    team.commit(() => merged.run(changes), receipt),
  )
  await inShortTransactions(clone.database, batch, (sent) =>
    settle(clone, sent, merged.record(sent.id)),
  )
  return { taken: batch.length, sent: Math.min(written, batch.length) }
}

function nextBatch(clone: Clone): Outgoing[] {
  const link = clone.link()
  // The outbox is read before the memory, so a write in between is sent twice and never missed.
  const queue = clone.database.all<Queued>(
    `SELECT id, max(seq) AS seq, max(saved_at) AS saved_at FROM sync_outbox
     WHERE project = ? GROUP BY id ORDER BY id LIMIT ?`,
    clone.project,
    BATCH.records,
  )
  const batch: Outgoing[] = []
  let bytes = 0
  for (const queued of queue) {
    const outgoing = outgoingOf(clone, link, queued)
    batch.push(outgoing)
    bytes += outgoing.bytes ?? 0
    if (bytes >= BATCH.bytes) break
  }
  return batch
}

function outgoingOf(clone: Clone, link: Link, queued: Queued): Outgoing {
  const { id } = queued
  const find = <Found>(table: string): Found | undefined =>
    clone.database.get(`SELECT * FROM ${table} WHERE project = ? AND id = ?`, clone.project, id)
  const known = clone.base(id)
  const wasSaved = queued.saved_at !== null
  const row = find<Row>('memories')
  if (!row) {
    const tombstone = find<{ fingerprint: string; at: string }>('tombstones')
    if (!tombstone) return queued
    const base = afterForgetting(known ?? NO_BASE, tombstone.at, wasSaved)
    const { fingerprint } = tombstone
    return { ...queued, change: { ...base, id, fingerprint, wasSaved } }
  }
  if (row.kind === 'turn' && !link.turns && !known) return queued

  const local = { author: link.author, ...fromRow(row) }
  const memory = redacted(local)
  const bytes = memory ? Buffer.byteLength(bodyOf(memory)) : 0
  if (memory?.id !== id || bytes > LARGEST_BODY) return { ...queued, isRefused: true }
  const base = afterEdits(known ?? NO_BASE, local, queued.saved_at ?? undefined)
  const change = { ...base, id, memory, fingerprint: fingerprintOf(memory), wasSaved }
  return { ...queued, bytes, change }
}

/** Again, since the redactor may have learned more since it was stored. */
function redacted(stored: Memory): Memory | undefined {
  try {
    const { fingerprint: _, hasOwnId: __, ...memory } = scrub(stored)
    return memory
  } catch (error) {
    if (error instanceof UserError) return undefined
    throw error
  }
}

/** A version is stored before it is sent, so that a retry sends the same one. */
function prepare(clone: Clone, change: Change): void {
  const { id, memory } = change
  if (memory?.author) clone.memories.attribute(id, memory.author)
  if (memory || clone.base(id)) clone.setBase(id, change)
}

function settle(clone: Clone, sent: Outgoing, record: Shared | undefined): void {
  const { id, seq, change, isRefused } = sent
  const remove = 'DELETE FROM sync_outbox WHERE project = ? AND id = ? AND seq <= ?'
  clone.database.run(remove, clone.project, id, seq)
  if (isRefused) clone.note({ refused: clone.link().refused + 1 })
  if (change && record) clone.setBase(id, baseAfter(change, record))
}

/** If the database has something else, this base differs from it, and the pull brings that here. */
function baseAfter(change: Change, record: Shared): Base {
  const theirs = parseHistory(record.history)
  const confirmed = latestId(change.history)
  if (!has(theirs, confirmed)) return change
  const history = latestId(theirs) === confirmed ? theirs : change.history
  return { ...change, history, confirmed, confirmedDigests: digestParts(change.memory) }
}
