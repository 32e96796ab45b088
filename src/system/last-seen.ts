import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PRIVATE_FILE } from './files.ts'
import type { Home } from './home.ts'

const PRECISION_MS = 30_000
const noted = new Map<string, number>()

const fileOf = (home: Home, host: string): string => join(home.root, `.seen-${host}`)

/** Notes that a host's entry really fired, which is more than its having been written. */
export function noteSeen(home: Home, host: string): void {
  if (Date.now() - (noted.get(host) ?? 0) < PRECISION_MS) return
  noted.set(host, Date.now())
  try {
    writeFileSync(fileOf(home, host), '', { mode: PRIVATE_FILE })
  } catch {
    // `belay doctor` finds an unwritable home by itself.
  }
}

export function lastSeenAt(home: Home, host: string): Date | undefined {
  return statSync(fileOf(home, host), { throwIfNoEntry: false })?.mtime
}
