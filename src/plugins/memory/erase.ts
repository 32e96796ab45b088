import { eraseCapturedText } from '../../sessions/erase.ts'
import type { Database } from '../../store/database.ts'
import { eraseCopies, wipeUnusedSpace } from '../../store/erase-copies.ts'
import { retryWhileLocked } from '../../store/retry.ts'
import type { Store } from '../../store/store.ts'
import { FOLLOW_UP, fromRow, type Row, splitTurn, USER_WIDE } from './memory.ts'
import { eraseFromPageKeys } from './search/index.ts'
import { memoryDatabase } from './tables.ts'

const LOCK_WAIT_MS = 2000
/** A stretch that reads the same however it was quoted, and is enough to know a text by. */
const QUOTE = /[^\p{Cc}"\\[\]]{12,40}/u

/** What was removed since `eraseTraces` last ran. */
const pending = new WeakMap<Store, { texts: string[]; hasTurns: boolean }>()

/** Call it when the texts of memories are about to be deleted or replaced. */
export function beginErasing(store: Store, rows: readonly Row[]): void {
  const turnIds = rows.filter(({ kind }) => kind === 'turn').map(({ id }) => id)
  if (turnIds.length > 0) eraseCapturedText(store, turnIds)
  const { texts = [], hasTurns = false } = pending.get(store) ?? {}
  for (const row of rows) {
    const { prompt, reply = '' } = splitTurn(fromRow(row))
    texts.push(prompt, ...reply.split(FOLLOW_UP))
  }
  pending.set(store, { texts, hasTurns: hasTurns || turnIds.length > 0 })
}

/** After a deletion or an edit, wipes the copies of the old text from every file. */
export function eraseTraces(store: Store, { hasErasedSessions = false } = {}): void {
  // With nothing pending, this finishes an erasure that was cut short, which may have had turns.
  const { texts = [], hasTurns = true } = pending.get(store) ?? {}
  const quotes = texts.flatMap((text) => QUOTE.exec(text)?.[0] ?? [])
  eraseFromPageKeys(memoryDatabase(store), texts)
  eraseCopies(store, quotes, hasTurns || hasErasedSessions)
  pending.delete(store)
  wipeUnusedSpace(memoryDatabase(store))
}

/** The same where the store does not wait for locks, as in the server. */
export function eraseTracesWhenFree(store: Store): Promise<void> {
  return retryWhileLocked(LOCK_WAIT_MS, () => eraseTraces(store))
}

/** The rows with those that they superseded, which nobody could find in order to forget them. */
export function withPredecessors(database: Database, rows: readonly Row[]): Row[] {
  const query = 'SELECT * FROM memories WHERE superseded_by = ?'
  const found = new Map(rows.map((row) => [row.seq, row]))
  // A map's iterator also visits what is added on the way.
  for (const { id, project } of found.values()) {
    for (const row of database.all<Row>(query, id)) {
      if (project === USER_WIDE || project === row.project) found.set(row.seq, row)
    }
  }
  return [...found.values()]
}
