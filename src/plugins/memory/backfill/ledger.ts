import type { Database } from '../../../store/database.ts'
import type { Schema, Store } from '../../../store/store.ts'
import type { Transcript } from './transcript.ts'

const SCHEMA: Schema = {
  owner: 'memory-backfill',
  file: 'memory.db',
  migrations: [
    'CREATE TABLE backfilled (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID',
  ],
}

/** Which transcripts have been read to the end, and have not changed since. */
export class Ledger {
  readonly #database: Database

  constructor(store: Store) {
    this.#database = store.open(SCHEMA)
  }

  has({ path, stamp }: Transcript): boolean {
    const query = 'SELECT 1 FROM backfilled WHERE path = ? AND stamp = ?'
    return this.#database.get(query, path, stamp) !== undefined
  }

  add({ path, stamp }: Transcript): void {
    this.#database.run('INSERT OR REPLACE INTO backfilled VALUES (?, ?)', path, stamp)
  }
}
