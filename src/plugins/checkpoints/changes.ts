// The journal: each difference between one checkpoint and the next, in order.
import type { Tree } from './tree.ts'
import type { Version } from './version.ts'

export interface Change {
  seq: number
  path: string
  /** Undefined where nothing was at the path. */
  before: Version | undefined
  after: Version | undefined
}

interface ChangeRow {
  seq: number
  path: string
  old_mode: number | null
  old_content: string
  new_mode: number | null
  new_content: string
}

export function addChange(tree: Tree, { path, before, after }: Omit<Change, 'seq'>): void {
  tree.database.run(
    'INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)',
    tree.row.id,
    Date.now(),
    tree.toStored(path),
    before?.mode ?? null,
    before?.content ?? null,
    after?.mode ?? null,
    after?.content ?? null,
  )
}

/** For a version that was noted without a hash, and has now been read. */
export function renameVersion(tree: Tree, path: string, from: string, to: string): void {
  tree.database.run(
    'UPDATE changes SET new_content = ? WHERE tree = ? AND path = ? AND new_content = ?',
    to,
    tree.row.id,
    tree.toStored(path),
    from,
  )
}

/** The number of the latest change, in any tree. */
export function latestSeq({ database }: Tree): number {
  const query = "SELECT seq FROM sqlite_sequence WHERE name = 'changes'"
  return database.get<{ seq: number }>(query)?.seq ?? 0
}

export function changesBetween(tree: Tree, afterSeq: number, lastSeq: number): Change[] {
  return select(tree, 'NOT INDEXED', 'seq > ? AND seq <= ? ORDER BY seq', afterSeq, lastSeq)
}

/** The latest change to a path that came before the change `seq`. */
export function changeBefore(tree: Tree, path: string, seq: number): Change | undefined {
  const condition = 'path = ? AND seq < ? ORDER BY seq DESC LIMIT 1'
  return select(tree, 'INDEXED BY changes_by_path', condition, tree.toStored(path), seq)[0]
}

/** The latest change that took this content away from a path, before the change `seq`. */
export function removalBefore(tree: Tree, content: string, seq: number): Change | undefined {
  const condition = 'old_content = ? AND seq < ? ORDER BY seq DESC LIMIT 1'
  return select(tree, 'INDEXED BY changes_by_old', condition, content, seq)[0]
}

export function firstChangeTo(tree: Tree, path: string): Change | undefined {
  const condition = 'path = ? ORDER BY seq LIMIT 1'
  return select(tree, 'INDEXED BY changes_by_path', condition, tree.toStored(path))[0]
}

/** Oldest first. */
export function changesBelow(tree: Tree, folder: string): Change[] {
  const condition = 'path > ? AND path < ? ORDER BY seq'
  return select(tree, 'INDEXED BY changes_by_path', condition, ...tree.rangeBelow(folder))
}

function select(
  tree: Tree,
  index: string,
  condition: string,
  ...values: (string | number)[]
): Change[] {
  const query = `SELECT * FROM changes ${index} WHERE tree = ? AND ${condition}`
  return tree.database.all<ChangeRow>(query, tree.row.id, ...values).map((row) => ({
    seq: row.seq,
    path: tree.fromStored(row.path),
    before: row.old_mode === null ? undefined : { mode: row.old_mode, content: row.old_content },
    after: row.new_mode === null ? undefined : { mode: row.new_mode, content: row.new_content },
  }))
}
