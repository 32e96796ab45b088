import { closeSync, openSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { makePrivateDirectory, PRIVATE_FILE } from '../system/files.ts'
import { Database } from './database.ts'
import { CHECK_DISK, explained } from './faults.ts'
import { connect, isBusy } from './sqlite.ts'

/** One owner's tables. */
export interface Schema {
  owner: string
  /** Events have a file of their own, so that no import or search holds up a verdict. */
  file: 'memory.db' | 'events.db' | 'checkpoints.db'
  /** The file gives the space of deleted rows back to the disk. */
  shrinks?: boolean
  /** Scripts, oldest first. A released one is never changed; a new one is appended. */
  migrations: readonly string[]
}

interface OpenFile {
  database: Database
  inode: number | undefined
  /** The schemas that have been opened in it, by owner. */
  schemas: Map<string, Schema>
}

const PATIENT_MS = 10_000
/** Each connection of the resident server fills its own, and the system caches the files anyway. */
const PAGE_CACHE_KIB = 1000
/** After a large write, the write-ahead log would otherwise keep its size. */
const LOG_KEPT_BYTES = 4 * 1024 * 1024

/** The databases of one home, each opened and migrated when first needed. */
export class Store {
  readonly root: string
  #lockWaitMs: number
  #isInMemory = false
  readonly #files = new Map<string, OpenFile>()

  constructor(root: string, lockWaitMs = PATIENT_MS) {
    this.root = root
    this.#lockWaitMs = lockWaitMs
  }

  /** For tests of a plugin. Nothing is written under `root`, and all is lost on closing. */
  static inMemory(root: string): Store {
    const store = new Store(root)
    store.#isInMemory = true
    return store
  }

  open(schema: Schema): Database {
    const path = join(this.root, schema.file)
    try {
      const file = this.#files.get(path) ?? this.#connect(path, schema)
      migrate(file.database, schema)
      file.schemas.set(schema.owner, schema)
      return file.database
    } catch (error) {
      if (isBusy(error) || error instanceof UserError) throw error
      throw explained(error, path, `${CHECK_DISK} If it is damaged, restore it or move it aside.`)
    }
  }

  /** Runs `work` so that a lock makes it fail at once, where this store would otherwise wait. */
  withoutWaiting<Result>(work: () => Result): Result {
    const usual = this.#lockWaitMs
    this.#setLockWait(0)
    try {
      return work()
    } finally {
      this.#setLockWait(usual)
    }
  }

  /** Lets go of files that were moved or deleted, where writes would otherwise vanish. */
  dropReplaced(): void {
    for (const [path, file] of this.#files) {
      if (inodeOf(path) === file.inode) continue
      this.#files.delete(path)
      file.database.close()
    }
  }

  close(): void {
    for (const { database } of this.#files.values()) database.close()
    this.#files.clear()
  }

  #setLockWait(ms: number): void {
    if (ms === this.#lockWaitMs) return
    this.#lockWaitMs = ms
    for (const { database } of this.#files.values()) database.exec(`PRAGMA busy_timeout = ${ms}`)
  }

  #connect(path: string, { shrinks }: Schema): OpenFile {
    if (!this.#isInMemory && inodeOf(path) === undefined) {
      // SQLite gives its side files the mode of this one.
      makePrivateDirectory(this.root)
      closeSync(openSync(path, 'a', PRIVATE_FILE))
    }
    const schemas = new Map<string, Schema>()
    // A newer Belay may migrate the file at any time while this process has it open.
    const connection = connect(this.#isInMemory ? ':memory:' : path)
    const database: Database = new Database(connection, path, () => {
      for (const schema of schemas.values()) checkVersion(database, schema)
    })
    try {
      // This can be chosen only while the file is empty.
      if (shrinks && statSync(path).size === 0) database.exec('PRAGMA auto_vacuum = FULL')
      configure(database, this.#lockWaitMs)
    } catch (error) {
      database.close()
      throw error
    }
    const file = { database, inode: inodeOf(path), schemas }
    this.#files.set(path, file)
    return file
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino
}

function configure(database: Database, lockWaitMs: number): void {
  const deadline = Date.now() + lockWaitMs
  for (;;) {
    try {
      database.exec(`
        PRAGMA busy_timeout = ${lockWaitMs};
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA cache_size = -${PAGE_CACHE_KIB};
        PRAGMA journal_size_limit = ${LOG_KEPT_BYTES};
        PRAGMA secure_delete = ON;
        CREATE TABLE IF NOT EXISTS versions (owner TEXT PRIMARY KEY, version INTEGER)`)
      return
    } catch (error) {
      // When two processes turn a new file to WAL at once, SQLite fails one without waiting.
      if (!isBusy(error) || Date.now() >= deadline) throw error
    }
  }
}

function migrate(database: Database, schema: Schema): void {
  const pending = (): readonly string[] => schema.migrations.slice(checkVersion(database, schema))
  if (pending().length === 0) return
  database.transaction(() => {
    for (const script of pending()) database.exec(script)
    const { owner, migrations } = schema
    database.run('INSERT OR REPLACE INTO versions VALUES (?, ?)', owner, migrations.length)
  })
}

/** Returns the version of the schema's tables, and throws if it is newer than this Belay knows. */
function checkVersion(database: Database, { owner, file, migrations }: Schema): number {
  const sql = 'SELECT version FROM versions WHERE owner = ?'
  const version = database.get<{ version: number }>(sql, owner)?.version ?? 0
  if (version <= migrations.length) return version
  throw new UserError(
    `${file} was written by a newer Belay. Upgrade belay-hooks, or if you have, restart the agent or command that shows this.`,
  )
}
