import { UserError } from '../../core/errors.ts'
import { STATE_SCHEMA } from '../../store/state.ts'
import type { Store } from '../../store/store.ts'
import { dropUndeliveredContext } from '../../store/undelivered.ts'
import { memoryDatabase } from './tables.ts'

/** After a deletion, wipes the copies that the write-ahead logs and undelivered context hold. */
export function eraseTraces(store: Store): void {
  dropUndeliveredContext(store)
  for (const database of [memoryDatabase(store), store.open(STATE_SCHEMA)]) {
    if (database.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) {
      throw new UserError(
        'It is forgotten, but another program has the database open, so a copy may remain in its ' +
          'log. Closing that program and running `belay server stop` removes it.',
      )
    }
  }
}
