import { DAY_MS } from '../core/time.ts'
import type { Database } from '../store/database.ts'
import type { NewEntry, Retention } from './batch.ts'
import { readEnds, type TrailRow } from './trail.ts'
import { extendIndex } from './trail-search.ts'
import { localDay } from './usage.ts'

const ENTRIES_BETWEEN_PRUNES = 256
/** More than is written between two prunes, and few enough for a tool call not to notice. */
const BATCH = 4 * ENTRIES_BETWEEN_PRUNES

/** Each session's start counts too, or a seldom used agent's text would outstay its days. */
export function isPruneDue(seq: number, { type }: NewEntry): boolean {
  return seq % ENTRIES_BETWEEN_PRUNES === 0 || type === 'STARTED'
}

/** Drops some of the oldest entries that are past the bounds, and indexes some of the rest. */
export function prune(database: Database, { keep_days, keep_entries }: Retention): void {
  const since = Date.now() - keep_days * DAY_MS
  pruneTrail(database, since, keep_entries)
  extendIndex(database, BATCH)
  pruneEntries(database, since)
  pruneSessions(database, since)
  database.run('DELETE FROM days WHERE day < ?', localDay(since))
  database.run(
    'DELETE FROM moments WHERE at < ? AND rowid IN (SELECT rowid FROM moments ORDER BY rowid LIMIT ?)',
    since,
    BATCH,
  )
}

/** The chain then starts after the entries that were dropped. */
function pruneTrail(database: Database, since: number, most: number): void {
  const surplus = readEnds(database).last_seq - most
  const query = 'SELECT seq, at, hash FROM audit ORDER BY seq LIMIT ?'
  const oldest = database.all<TrailRow>(query, BATCH)
  const firstKept = oldest.findIndex(({ seq, at }) => at >= since && seq > surplus)
  const newestDropped = firstKept < 0 ? oldest.at(-1) : oldest[firstKept - 1]
  if (!newestDropped) return
  const { seq, hash } = newestDropped
  database.run('DELETE FROM audit WHERE seq <= ?', seq)
  database.run('DELETE FROM audit_text WHERE rowid <= ?', seq)
  database.run('UPDATE audit_ends SET pruned_seq = ?, pruned_hash = ?', seq, hash)
}

/** The record reaches back no further than the trail. Version 1 entries go with their session. */
function pruneEntries(database: Database, since: number): void {
  database.run(
    `DELETE FROM entries WHERE seq > 0 AND seq <= (
       SELECT max(seq)
       FROM (SELECT seq, at, trail_seq FROM entries WHERE seq > 0 ORDER BY seq LIMIT ?)
       WHERE at < ? OR trail_seq <= ?)`,
    BATCH,
    since,
    readEnds(database).pruned_seq,
  )
}

function pruneSessions(database: Database, since: number): void {
  database.run(
    `DELETE FROM entries WHERE seq IN (
       SELECT seq FROM sessions JOIN entries ON session_id = id WHERE last < ? LIMIT ?)`,
    since,
    BATCH,
  )
  database.run(
    'DELETE FROM sessions WHERE last < ? AND NOT EXISTS (SELECT 1 FROM entries WHERE session_id = id)',
    since,
  )
}
