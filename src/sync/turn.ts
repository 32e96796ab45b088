import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { connect, isBusy } from '../store/sqlite.ts'
import { makePrivateDirectory, PRIVATE_FILE } from '../system/files.ts'
import type { Home } from '../system/home.ts'

const LONGEST_WAIT_MS = 120_000

/** Runs `work` once no other sync of this home is running. The lock dies with its holder. */
export async function inTurn<Result>(home: Home, work: () => Promise<Result>): Promise<Result> {
  const path = join(home.root, 'sync.lock')
  makePrivateDirectory(home.root)
  closeSync(openSync(path, 'a', PRIVATE_FILE))
  const lock = connect(path)
  try {
    lock.exec(
      `PRAGMA busy_timeout = ${LONGEST_WAIT_MS}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`,
    )
    return await work()
  } catch (error) {
    if (!isBusy(error)) throw error
    throw new UserError('Another sync or a long write is still running. Try again in a minute.')
  } finally {
    lock.close()
  }
}
