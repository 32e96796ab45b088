import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { DatabaseSync, DatabaseSyncOptions } from 'node:sqlite'
import loadAddon from 'node-gyp-build'
import { fields } from '../core/json.ts'

type Driver = { DatabaseSync: typeof DatabaseSync }

const PACKAGE = '@photostructure/sqlite'
const SQLITE_BUSY = 5

let driver: Driver | undefined

export function connect(path: string, options: DatabaseSyncOptions = {}): DatabaseSync {
  driver ??= loadDriver()
  return new driver.DatabaseSync(path, options)
}

/** Node's own SQLite where it is stable and has FTS5; before that, the same API from a package. */
function loadDriver(): Driver {
  const require = createRequire(__filename)
  if (hasStableSqlite(process.versions.node)) return require('node:sqlite')
  // The package's JavaScript adds nothing that is used here. Loading it, or even finding it with
  // `require.resolve`, would put a one-shot event over its time limit.
  const folders = require.resolve.paths(PACKAGE)?.map((modules) => join(modules, PACKAGE))
  const folder = folders?.find((each) => existsSync(each))
  if (folder) return loadAddon(folder) as Driver
  // Belay's plugin comes without the package.
  if (hasSqlite()) return withoutWarnings(() => require('node:sqlite'))
  throw new Error(
    `${PACKAGE} is not installed; install belay-hooks again, or use Node 24.7 or later`,
  )
}

/** A warning on the error stream would become part of a refusal's reason. */
function withoutWarnings<Result>(work: () => Result): Result {
  const { emitWarning } = process
  process.emitWarning = () => undefined
  try {
    return work()
  } finally {
    process.emitWarning = emitWarning
  }
}

/** Whether Node's own SQLite will do, stable or not. It needs FTS5, and parameters like `?1`. */
export function hasSqlite(nodeVersion = process.versions.node): boolean {
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number)
  if (major === 22) return minor >= 20
  if (major === 24) return minor >= 7
  return major > 24
}

/** Before 24.15 and 25.7, loading `node:sqlite` prints an ExperimentalWarning. */
export function hasStableSqlite(nodeVersion: string): boolean {
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number)
  if (major === 24) return minor >= 15
  if (major === 25) return minor >= 7
  return major > 25
}

/** Whether another connection holds the lock, so that trying again may succeed. */
export function isBusy(error: unknown): boolean {
  const { errcode, message } = fields(error)
  return Number(errcode) % 256 === SQLITE_BUSY || /database is locked/.test(String(message))
}
