import { closeSync, existsSync, openSync } from 'node:fs'
import { PRIVATE_FILE } from '../system/files.ts'
import { connect, isBusy } from './sqlite.ts'

export interface Lock {
  close: () => void
}

/** A lock that the system frees when its holder dies. SQLite is the portable way to one. */
export function tryLock(path: string, waitMs = 0): Lock | undefined {
  // Closing any descriptor of the file would free a lock that this process holds on it.
  if (!existsSync(path)) closeSync(openSync(path, 'a', PRIVATE_FILE))
  const database = connect(path)
  try {
    database.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`)
    return database
  } catch (error) {
    database.close()
    if (isBusy(error)) return undefined
    throw error
  }
}
