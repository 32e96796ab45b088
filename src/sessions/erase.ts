import type { Store } from '../store/store.ts'
import { writeAfterSpool } from './spool.ts'
import { IS_PART_OF_TURN, recordDatabase } from './tables.ts'

/** Erases the prompts and replies of the turns that were captured as this memory. */
export function eraseCapturedText(store: Store, memoryId: string): void {
  // The text may still be in the spool, so this waits for a lock where a reader would not.
  writeAfterSpool(store, [])
  recordDatabase(store).run(
    `UPDATE entries SET text = NULL
     WHERE ${IS_PART_OF_TURN} AND (session_id, turn) IN (
       SELECT session_id, turn FROM entries
       WHERE type = 'CAPTURED' AND details ->> '$.memories[0]' = ?)`,
    memoryId,
  )
}
