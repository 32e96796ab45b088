// Batches that met a lock wait here. Each has a file of its own, so that adding one cannot collide
// with draining the others.

import { randomUUID } from 'node:crypto'
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Database } from '../store/database.ts'
import { isBusy } from '../store/sqlite.ts'
import type { Store } from '../store/store.ts'
import { entriesIn, readText, writeAtomically } from '../system/files.ts'
import type { Batch } from './batch.ts'
import { recordDatabase } from './tables.ts'
import { writeBatch } from './write.ts'

function spoolFolder(store: Store): string {
  return join(store.root, 'spool')
}

export function addToSpool(store: Store, batch: Batch): void {
  const name = `${batch.at}-${randomUUID()}.json`
  writeAtomically(join(spoolFolder(store), name), JSON.stringify(batch))
}

/** Writes what waits in the spool and then `batches`, in one transaction. */
export function writeAfterSpool(store: Store, batches: readonly Batch[]): void {
  const files = listSpool(store)
  if (files.length + batches.length === 0) return
  const database = recordDatabase(store)
  database.transaction(() => {
    for (const batch of [...files.flatMap(readBatch), ...batches]) writeBatch(database, batch)
  })
  // A kill before this line leaves the files to be written again, which adds nothing.
  for (const file of files) rmSync(file, { force: true })
}

/** The database for a reader, with the spool drained unless the lock is still held. */
export function openRecord(store: Store): Database {
  try {
    store.withoutWaiting(() => writeAfterSpool(store, []))
  } catch (error) {
    if (!isBusy(error)) throw error
  }
  return recordDatabase(store)
}

/** Oldest first. */
function listSpool(store: Store): string[] {
  const folder = spoolFolder(store)
  const names = entriesIn(folder).map(({ name }) => name)
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name))
}

function readBatch(file: string): Batch[] {
  const json = readText(file)
  // Another process has drained it.
  if (json === undefined) return []
  try {
    return [JSON.parse(json)]
  } catch {
    // Set aside, or it would stop every later entry.
    renameSync(file, `${file}.damaged`)
    return []
  }
}
