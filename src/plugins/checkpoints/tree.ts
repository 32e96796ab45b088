import { existsSync } from 'node:fs'
import { isAbsolute, join, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import type { SettingsFiles } from '../../config/table.ts'
import { UserError } from '../../core/errors.ts'
import { MINUTE_MS } from '../../core/time.ts'
import type { Database } from '../../store/database.ts'
import { type Lock, tryLock } from '../../store/file-lock.ts'
import type { Store } from '../../store/store.ts'
import { makePrivateDirectory, tryStat } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import type { CheckpointSettings } from './settings.ts'
import { openCheckpoints, write } from './tables.ts'
import type { Stamp, Version } from './version.ts'

const LOCK_WAIT_MS = 30_000
const PAUSE_MS = 3

export interface CheckpointContext {
  home: Home
  store: Store
  config: SettingsFiles
  settings: CheckpointSettings
  /** How long to wait for a tree that is in use. */
  waitMs?: number
}

/** A path as the last checkpoint saw it. */
export interface Known extends Version, Stamp {
  /** Zero if it had changed so lately that a further change might leave the same stamp. */
  isSettled: number
}

interface TreeRow {
  id: number
  root: string
  /** Stays the same when the folder is renamed. */
  fingerprint: string | null
  /** Goes up with each write to the tree's files. */
  revision: number
  used_at: number
  /** When it was last decided which paths to skip. Null until the whole tree has been seen. */
  reviewed_at: number | null
  too_large_at: number | null
  refs: string | null
  refs_stamp: string | null
}

type FileRow = Known & { path: string }
type Loaded = { revision: number; files: Map<string, Known> }

const COLUMNS = 'path, mode, content, ctimeMs, size, ino, isSettled'
const loadedTrees = new WeakMap<Database, QuickLRU<number, Loaded>>()

/** One work tree's last checkpoint. Its paths are absolute. */
export class Tree {
  readonly context: CheckpointContext
  readonly database: Database
  readonly row: TreeRow
  readonly root: string
  readonly #prefix: string
  readonly #loaded: QuickLRU<number, Loaded>

  constructor(context: CheckpointContext, database: Database, row: TreeRow) {
    this.context = context
    this.database = database
    this.row = row
    this.root = row.root
    this.#prefix = join(row.root, sep)
    this.#loaded = loadedTrees.get(database) ?? new QuickLRU({ maxSize: 3 })
    loadedTrees.set(database, this.#loaded)
  }

  contains(path: string): boolean {
    return path === this.root || path.startsWith(this.#prefix)
  }

  toStored(path: string): string {
    return this.contains(path) ? path.slice(this.#prefix.length) : path
  }

  fromStored(stored: string): string {
    if (stored === '') return this.root
    return isAbsolute(stored) ? stored : this.#prefix + stored
  }

  /** Everything inside the root. It stays in memory, since each shell call goes through it all. */
  files(): ReadonlyMap<string, Known> {
    const known = this.#current()
    if (known) return known.files
    const files = new Map(this.#select('NOT isOutside'))
    this.#loaded.set(this.row.id, { revision: this.row.revision, files })
    return files
  }

  get(path: string): Known | undefined {
    const loaded = this.contains(path) && this.#current()
    return loaded ? loaded.files.get(path) : this.#select('path = ?', this.toStored(path))[0]?.[1]
  }

  below(folder: string): [string, Known][] {
    if (folder === this.root) return [...this.files()].filter(([path]) => path !== folder)
    return this.#select('path > ? AND path < ?', ...this.rangeBelow(folder))
  }

  /** What is inside the root, and has no copy. */
  uncopied(): [string, Known][] {
    return this.#select(
      "NOT isOutside AND content != '' AND content NOT IN (SELECT content FROM copies)",
    )
  }

  /** The stored paths that lie below a folder sort between these two. */
  rangeBelow(folder: string): [string, string] {
    const start = this.toStored(folder)
    return [start + sep, start + String.fromCharCode(sep.charCodeAt(0) + 1)]
  }

  /** Saves what is now at these paths, in one transaction with `alongside`. */
  async save(files: ReadonlyMap<string, Known | undefined>, alongside: () => void): Promise<void> {
    const { database, row } = this
    await write(database, () => {
      alongside()
      for (const [path, known] of files) this.#put(this.toStored(path), known)
      database.run('UPDATE trees SET revision = revision + 1 WHERE id = ?', row.id)
    })
    const loaded = this.#current()
    row.revision++
    if (!loaded) return
    loaded.revision++
    for (const [path, known] of files) {
      if (known && this.contains(path)) loaded.files.set(path, known)
      else loaded.files.delete(path)
    }
  }

  update(values: Partial<Omit<TreeRow, 'id' | 'root' | 'revision'>>): Promise<void> {
    const columns = Object.keys(values).map((column) => `${column} = ?`)
    const update = `UPDATE trees SET ${columns.join(', ')} WHERE id = ?`
    return write(this.database, () => {
      this.database.run(update, ...Object.values(values), this.row.id)
      Object.assign(this.row, values)
    })
  }

  #current(): Loaded | undefined {
    const loaded = this.#loaded.get(this.row.id)
    return loaded?.revision === this.row.revision ? loaded : undefined
  }

  #select(condition: string, ...values: string[]): [string, Known][] {
    const query = `SELECT ${COLUMNS} FROM files WHERE tree = ? AND ${condition}`
    const rows = this.database.all<FileRow>(query, this.row.id, ...values)
    return rows.map(({ path, mode, content, ctimeMs, size, ino, isSettled }) => [
      this.fromStored(path),
      { mode, content, ctimeMs, size, ino, isSettled },
    ])
  }

  #put(path: string, known: Known | undefined): void {
    const { database, row } = this
    if (!known) {
      database.run('DELETE FROM files WHERE tree = ? AND path = ?', row.id, path)
      return
    }
    const { mode, content, ctimeMs, size, ino, isSettled } = known
    database.run(
      `INSERT OR REPLACE INTO files (tree, ${COLUMNS}, isOutside) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      row.id,
      path,
      mode,
      content,
      ctimeMs,
      size,
      ino,
      isSettled,
      Number(isAbsolute(path)),
    )
  }
}

/** Runs `work` on the tree at `root`, which no other event or process touches meanwhile. */
export async function withTree<Result>(
  context: CheckpointContext,
  root: string,
  work: (tree: Tree) => Promise<Result>,
): Promise<Result> {
  const database = await openCheckpoints(context.store)
  const id = findTree(database, root) ?? (await write(database, () => addTree(database, root)))
  const lock = await lockTree(context, id)
  try {
    const row = database.get<TreeRow>('SELECT * FROM trees WHERE id = ?', id)
    if (!row) throw new UserError('Its checkpoints have just expired. Try again.')
    const tree = new Tree(context, database, row)
    if (Date.now() - row.used_at > MINUTE_MS) {
      await tree.update({
        used_at: Date.now(),
        fingerprint: fingerprintOf(root) ?? row.fingerprint,
      })
    }
    return await work(tree)
  } finally {
    lock.close()
  }
}

/** Whether there are checkpoints of this folder, perhaps from before it was renamed. */
export function hasTree(database: Database, root: string): boolean {
  return (findTree(database, root) ?? findRenamed(database, root)) !== undefined
}

export function lockFileOf(home: Home, treeId: number): string {
  return join(home.cache, `tree-${treeId}.lock`)
}

function findTree(database: Database, root: string): number | undefined {
  return database.get<TreeRow>('SELECT id FROM trees WHERE root = ?', root)?.id
}

function findRenamed(database: Database, root: string): number | undefined {
  const query = 'SELECT id, root FROM trees WHERE fingerprint = ?'
  return database.all<TreeRow>(query, fingerprintOf(root)).find((row) => !existsSync(row.root))?.id
}

function addTree(database: Database, root: string): number {
  const known = findTree(database, root) ?? findRenamed(database, root)
  if (known === undefined) {
    const insert = 'INSERT INTO trees (root, fingerprint, used_at) VALUES (?, ?, ?)'
    return database.run(insert, root, fingerprintOf(root), Date.now()).rowid
  }
  database.run('UPDATE trees SET root = ?, revision = revision + 1 WHERE id = ?', root, known)
  return known
}

/** Without a time of birth, a new folder that reuses the inode could not be told apart. */
function fingerprintOf(root: string): string | null {
  const stats = tryStat(root)
  return stats?.birthtimeMs ? `${stats.ino} ${stats.birthtimeMs}` : null
}

async function lockTree(
  { home, waitMs = LOCK_WAIT_MS }: CheckpointContext,
  id: number,
): Promise<Lock> {
  makePrivateDirectory(home.cache)
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(PAUSE_MS)) {
    const lock = tryLock(lockFileOf(home, id))
    if (lock) return lock
  }
  throw new UserError('Another checkpoint or undo of this folder is still running.')
}
