import { UserError } from '../../../core/errors.ts'
import { tryLock } from '../../../store/file-lock.ts'
import { isBusy } from '../../../store/sqlite.ts'
import { makePrivateDirectory } from '../../../system/files.ts'
import type { Home } from '../../../system/home.ts'

const LONGEST_WAIT_MS = 120_000
const BUSY = 'Another sync or a long write is still running. Try again in a minute.'

/** Runs `work` once no other sync of this home is running. */
export async function inTurn<Result>(
  home: Home,
  work: () => Promise<Result>,
  waitMs = LONGEST_WAIT_MS,
): Promise<Result> {
  makePrivateDirectory(home.root)
  const lock = tryLock(home.syncLock, waitMs)
  if (!lock) throw new UserError(BUSY)
  try {
    return await work()
  } catch (error) {
    throw isBusy(error) ? new UserError(BUSY) : error
  } finally {
    lock.close()
  }
}
