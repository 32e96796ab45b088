import { setTimeout as sleep } from 'node:timers/promises'
import type { Database } from './database.ts'

const LONGEST_TRANSACTION_MS = 25
/** SQLite keeps no queue: another writer gets the lock only by finding it free. */
const GAP_MS = 5

/** Writes many items, leaving gaps between the transactions in which hooks get the lock. */
export async function inShortTransactions<Item>(
  database: Database,
  items: readonly Item[],
  write: (item: Item) => void,
): Promise<void> {
  const remaining = items.toReversed()
  while (remaining.length > 0) {
    database.transaction(() => {
      const deadline = performance.now() + LONGEST_TRANSACTION_MS
      for (let item = remaining.pop(); item !== undefined; item = remaining.pop()) {
        write(item)
        if (performance.now() >= deadline) break
      }
    })
    await sleep(GAP_MS)
  }
}
