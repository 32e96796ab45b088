import { randomUUID } from 'node:crypto'
import { openSync, readSync, rmSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PRIVATE_FILE } from '../../system/files.ts'

// Most hooks have nothing to say, and a message for each would cost more than running them. So the
// hook process counts them in a nameless file, which its parent reads only if it stalls or dies.

const TALLY_DESCRIPTOR = 4

export interface Tally {
  /** Messages sent so far. */
  sent: number
  /** Hooks that have finished in silence since the last of them. */
  silent: number
}

const record = new Float64Array(2)

/** Nothing where no file can be made. The hook process then sends every result. */
export function openTally(): number | undefined {
  const path = join(tmpdir(), `belay-${randomUUID()}`)
  try {
    const descriptor = openSync(path, 'wx+', PRIVATE_FILE)
    rmSync(path)
    return descriptor
  } catch {
    return undefined
  }
}

/** Returns whether it could be written. */
export function writeTally({ sent, silent }: Tally): boolean {
  record.set([sent, silent])
  try {
    return writeSync(TALLY_DESCRIPTOR, record, 0, record.byteLength, 0) === record.byteLength
  } catch {
    return false
  }
}

export function readTally(descriptor: number): Tally {
  readSync(descriptor, record.fill(0), 0, record.byteLength, 0)
  const [sent = 0, silent = 0] = record
  return { sent, silent }
}
