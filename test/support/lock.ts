import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { connect } from '../../src/store/sqlite.ts'

/** Holds a database's write lock until the test ends, or the returned function is called. */
export function lock(box, file, { blocksReaders = false } = {}) {
  const database = connect(join(box.belayHome, file))
  if (blocksReaders) database.exec('PRAGMA locking_mode = EXCLUSIVE')
  database.exec('BEGIN IMMEDIATE')
  let isHeld = true
  const release = () => {
    if (isHeld) database.close()
    isHeld = false
  }
  onTestFinished(release)
  return release
}
