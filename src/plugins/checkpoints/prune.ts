// Keeps the checkpoints within their days and their size.
import { rmSync } from 'node:fs'
import { isInDoubt } from '../../config/table.ts'
import { DAY_MS, HOUR_MS } from '../../core/time.ts'
import type { Database } from '../../store/database.ts'
import type { Home } from '../../system/home.ts'
import { releaseCopies, spaceUsed } from './copies.ts'
import { CHECKPOINTS_TABLE, MEGABYTE } from './settings.ts'
import { openCheckpoints, write } from './tables.ts'
import { type CheckpointContext, lockFileOf, type Tree } from './tree.ts'

const ROWS_AT_ONCE = 500

interface Dated {
  id: number
  at: number
}

/** Drops the oldest history until `bytes` more fit. Call it inside a transaction. */
export function makeRoom({ database, context }: Tree, bytes: number): boolean {
  const configured = context.settings.max_total_mb * MEGABYTE
  const limit = isInDoubt(CHECKPOINTS_TABLE, context.config)
    ? Math.max(configured, spaceUsed(database))
    : configured
  if (bytes > limit / 2) return false
  while (spaceUsed(database) + bytes > limit) {
    if (!dropOldest(database, context.home, Date.now(), 1)) return false
  }
  return true
}

export async function dropExpired(context: CheckpointContext): Promise<void> {
  const { home, store, settings, config } = context
  if (isInDoubt(CHECKPOINTS_TABLE, config)) return
  const database = await openCheckpoints(store)
  const expiry = Date.now() - settings.keep_days * DAY_MS
  const dropSome = (): boolean => {
    const isFull = spaceUsed(database) > settings.max_total_mb * MEGABYTE
    return dropOldest(database, home, isFull ? Date.now() : expiry, isFull ? 1 : ROWS_AT_ONCE)
  }
  let hasMore = true
  while (hasMore) hasMore = await write(database, dropSome)
  await write(database, () => forgetOutsideFiles(database))
}

/** Drops the oldest changes, or a part of the tree that is longest unused. False if none may go. */
function dropOldest(database: Database, home: Home, before: number, most: number): boolean {
  const changes = oldestChanges(database, before, most)
  const idle = database.get<Dated>(
    'SELECT id, used_at AS at FROM trees WHERE used_at < ? ORDER BY used_at LIMIT 1',
    Math.min(before, Date.now() - HOUR_MS),
  )
  const newest = changes.at(-1)
  if (newest && (changes[0]?.at ?? 0) <= (idle?.at ?? Infinity)) dropChanges(database, newest.id)
  else if (idle) shrinkTree(database, home, idle.id)
  return Boolean(newest ?? idle)
}

/** The latest call's changes stay, and so do a running call's: they are what undo is for. */
function oldestChanges(database: Database, before: number, most: number): Dated[] {
  const kept = database.get<{ afterSeq: number | null }>(
    `SELECT min(afterSeq) AS afterSeq FROM (
       SELECT afterSeq FROM calls WHERE NOT isFinished AND lastSeq IS NULL AND at > ?1
       UNION ALL SELECT * FROM (
         SELECT afterSeq FROM calls WHERE kind = 'agent' AND at > ?1 ORDER BY id DESC LIMIT 1))`,
    Date.now() - HOUR_MS,
  )
  return database.all<Dated>(
    `SELECT * FROM (SELECT seq AS id, at FROM changes ORDER BY seq LIMIT ?)
     WHERE at <= ? AND id <= ?`,
    most,
    before,
    kept?.afterSeq ?? Number.MAX_SAFE_INTEGER,
  )
}

/** A call goes with its first change, so that none is ever undone in part. */
function dropChanges(database: Database, lastSeq: number): void {
  type Dropped = { old_content: string; new_content: string }
  const dropped = database.all<Dropped>('DELETE FROM changes WHERE seq <= ? RETURNING *', lastSeq)
  database.run('DELETE FROM calls WHERE afterSeq < ?', lastSeq)
  releaseCopies(
    database,
    dropped.flatMap((row) => [row.old_content, row.new_content]),
  )
}

/** Each step leaves a tree that is sound, and that the next checkpoint would see as new. */
function shrinkTree(database: Database, home: Home, id: number): void {
  database.run('DELETE FROM calls WHERE tree = ?', id)
  database.run('UPDATE trees SET revision = revision + 1, reviewed_at = NULL WHERE id = ?', id)
  // By their paths, folders go before the files in them, and so are listed again.
  const dropped = database.all<{ content: string }>(
    `DELETE FROM files WHERE tree = ?1
       AND path IN (SELECT path FROM files WHERE tree = ?1 ORDER BY path LIMIT ?2)
     RETURNING content`,
    id,
    ROWS_AT_ONCE,
  )
  releaseCopies(
    database,
    dropped.map(({ content }) => content),
  )
  if (dropped.length > 0) return
  database.run('DELETE FROM trees WHERE id = ?', id)
  rmSync(lockFileOf(home, id), { force: true })
}

/** Files outside a tree are watched only for as long as a change or a running call needs them. */
function forgetOutsideFiles(database: Database): void {
  const dropped = database.all<{ content: string }>(
    `DELETE FROM files WHERE isOutside
         AND tree NOT IN (SELECT tree FROM calls WHERE NOT isFinished AND lastSeq IS NULL)
         AND NOT EXISTS (SELECT 1 FROM changes WHERE tree = files.tree AND path = files.path)
       RETURNING content`,
  )
  releaseCopies(
    database,
    dropped.map(({ content }) => content),
  )
}
