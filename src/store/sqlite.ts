import { createRequire } from 'node:module'
import type { DatabaseSync } from 'node:sqlite'
import { fields } from '../core/json.ts'

type Driver = { DatabaseSync: typeof DatabaseSync }

const SQLITE_BUSY = 5

/** Node's own SQLite where it is stable and has FTS5; before that, the same API from a package. */
export function connect(path: string): DatabaseSync {
  const isBuiltIn = Number.parseInt(process.versions.node, 10) >= 24
  const driver: Driver = createRequire(__filename)(
    isBuiltIn ? 'node:sqlite' : '@photostructure/sqlite',
  )
  return new driver.DatabaseSync(path)
}

/** Whether another connection holds the lock, so that trying again may succeed. */
export function isBusy(error: unknown): boolean {
  const { errcode, message } = fields(error)
  return Number(errcode) % 256 === SQLITE_BUSY || /database is locked/.test(String(message))
}
