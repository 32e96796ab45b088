import { UserError } from '../core/errors.ts'
import { homeAt } from '../system/home.ts'
import type { Database } from './database.ts'
import { eraseFromLog } from './log.ts'
import { STATE_SCHEMA } from './state.ts'
import type { Store } from './store.ts'
import { dropUndeliveredContext } from './undelivered.ts'

/** After text is deleted from its table, wipes the copies that passing work has left of it. */
export function eraseCopies(store: Store, quotes: readonly string[]): void {
  eraseFromLog(homeAt(store.root), quotes)
  dropUndeliveredContext(store)
  const events = store.open(STATE_SCHEMA)
  // The answers that were kept for a second copy of an event.
  if (events.get("SELECT 1 FROM sqlite_schema WHERE name = 'copies'")) {
    events.run('DELETE FROM copies WHERE answers IS NOT NULL')
  }
  wipeUnusedSpace(events)
}

/**
 * SQLite zeroes a deleted row, but not a copy that it left behind when it once moved that row to
 * another page, nor the earlier versions of a page in the write-ahead log.
 */
export function wipeUnusedSpace(database: Database): void {
  database.exec('VACUUM')
  if (!database.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) return
  throw new UserError(
    'The change is saved, but the database is locked by another program, so the old text may remain ' +
      'in its log. Closing that program and running `belay server stop` removes it.',
  )
}
