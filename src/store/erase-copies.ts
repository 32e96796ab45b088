import { UserError } from '../core/errors.ts'
import { homeAt } from '../system/home.ts'
import type { Database } from './database.ts'
import { eraseFromLog } from './log.ts'
import { STATE_SCHEMA } from './state.ts'
import type { Store } from './store.ts'
import { dropUndeliveredContext } from './undelivered.ts'

/** The tables in which an event keeps what it has yet to say, or may have to say again. */
const PASSING_TABLES = ['state', 'state_journal', 'copies']

/**
 * After text is deleted from its table, wipes the copies that passing work has left of it. That takes
 * time in step with the sessions' record, unless the text is known never to have been in it.
 */
export function eraseCopies(store: Store, quotes: readonly string[], mayBeInRecord = true): void {
  eraseFromLog(homeAt(store.root), quotes)
  dropUndeliveredContext(store)
  const events = store.open(STATE_SCHEMA)
  const tables = PASSING_TABLES.filter((name) =>
    events.get('SELECT 1 FROM sqlite_schema WHERE name = ?', name),
  )
  // The answers that were kept for a second copy of an event.
  if (tables.includes('copies')) events.run('DELETE FROM copies WHERE answers IS NOT NULL')
  wipeUnusedSpace(events, mayBeInRecord ? undefined : tables)
}

/**
 * SQLite zeroes a deleted row, but not a copy that it left behind when it once moved that row to
 * another page, nor the earlier versions of a page in the write-ahead log. So this writes the
 * database anew, or only the tables that are named.
 */
export function wipeUnusedSpace(database: Database, tables?: readonly string[]): void {
  if (tables) for (const table of tables) rewrite(database, table)
  else database.exec('VACUUM')
  if (!database.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) return
  throw new UserError(
    'The change is saved, but the database is locked by another program, so the old text may remain ' +
      'in its log. Closing that program and running `belay server stop` removes it.',
  )
}

/** Emptying a table zeroes all of its pages. */
function rewrite(database: Database, table: string): void {
  database.transaction(() =>
    database.exec(`
      CREATE TABLE rewriting AS SELECT * FROM ${table};
      DELETE FROM ${table};
      INSERT INTO ${table} SELECT * FROM rewriting ORDER BY rowid;
      DROP TABLE rewriting`),
  )
}
