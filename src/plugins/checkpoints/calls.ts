// A call is a range of the journal: from the checkpoint before it to the one after.
import type { Database } from '../../store/database.ts'
import { latestSeq } from './changes.ts'
import type { Scope } from './scan.ts'
import { write } from './tables.ts'
import type { Tree } from './tree.ts'

export interface Call extends Scope {
  id: number
  at: number
  /** An agent's call, a `belay undo`, or whatever happened between two checkpoints. */
  kind: 'agent' | 'undo' | 'between'
  /** For an undo, the session whose call it took back. */
  host: string | null
  session: string | null
  /** The id of its `pre-tool` event, under which the session's record has it. */
  request: string | null
  tool: string | null
  afterSeq: number
  /** Null while it is running. */
  lastSeq: number | null
  /** False if its result never came, as when it is interrupted or the user declines it. */
  isFinished: boolean
  undoneBy: number | null
  /** Its programs write nothing but the `paths`. */
  namesAll: boolean
  /** When its result came, if it changed a file. */
  endedAt: number | null
  /** Paths that changed while it was open, but perhaps by the user's hand. */
  doubtful: ReadonlySet<string>
}

export type NewCall = Pick<Call, 'kind'> &
  Scope &
  Partial<Pick<Call, 'host' | 'session' | 'request' | 'tool' | 'afterSeq' | 'namesAll'>> & {
    /** The same before and after the call. */
    key?: string
  }

type CallRow = Omit<Call, 'paths' | 'isWholeTree' | 'isFinished' | 'namesAll' | 'doubtful'> & {
  paths: string
  doubtful: string
  namesAll: number
  isWholeTree: number
  isFinished: number
}

/** Returns its id. A second copy of an event adds nothing. */
export function openCall(tree: Tree, call: NewCall): Promise<number> {
  const { kind, host = null, session = null, request = null, key = null, tool = null } = call
  return write(tree.database, () => {
    const { rowid } = tree.database.run(
      `INSERT OR IGNORE INTO calls
         (tree, at, kind, host, session, request, key, tool, isWholeTree, namesAll, paths, afterSeq)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      tree.row.id,
      Date.now(),
      kind,
      host,
      session,
      request,
      key,
      tool,
      Number(call.isWholeTree),
      Number(call.namesAll ?? false),
      encodePaths(tree, call.paths),
      call.afterSeq ?? latestSeq(tree),
    )
    return rowid
  })
}

/** Ends the call's range at the latest change. */
export async function closeCall(tree: Tree, id: number, isFinished: boolean): Promise<void> {
  const update = 'UPDATE calls SET lastSeq = ?, isFinished = ? WHERE id = ?'
  const lastSeq = latestSeq(tree)
  await write(tree.database, () => {
    tree.database.run(update, lastSeq, Number(isFinished), id)
    tree.database.run('DELETE FROM calls WHERE id = ? AND isFinished AND afterSeq = lastSeq', id)
  })
}

export async function noteResult(
  tree: Tree,
  id: number,
  endedAt: number,
  doubtful: readonly string[],
): Promise<void> {
  const update = 'UPDATE calls SET endedAt = ?, doubtful = ? WHERE id = ?'
  const paths = encodePaths(tree, doubtful)
  await write(tree.database, () => tree.database.run(update, endedAt, paths, id))
}

export async function markUndone(tree: Tree, calls: readonly Call[], by: number): Promise<void> {
  const update = 'UPDATE calls SET undoneBy = ? WHERE id = ?'
  await write(tree.database, () => {
    for (const { id } of calls) tree.database.run(update, by, id)
  })
}

/** An undo that has itself been undone no longer counts. */
export function isUndone(tree: Tree, { undoneBy }: Call): boolean {
  const undo = undoneBy === null ? undefined : findCall(tree, undoneBy)
  return undo !== undefined && !isUndone(tree, undo)
}

export function findCall(tree: Tree, id: number): Call | undefined {
  return select(tree, 'id = ?', id)[0]
}

/** Newest first. */
export function* latestCalls(tree: Tree): Generator<Call> {
  for (let before = Number.MAX_SAFE_INTEGER; ; ) {
    const calls = select(tree, 'id < ? ORDER BY id DESC LIMIT 100', before)
    yield* calls
    const oldest = calls.at(-1)
    if (!oldest) return
    before = oldest.id
  }
}

/** The calls that were running at some time in a range of the journal. */
export function callsDuring(tree: Tree, afterSeq: number, lastSeq: number): Call[] {
  const ended = select(tree, 'lastSeq > ? AND afterSeq < ?', afterSeq, lastSeq)
  return [...ended, ...runningCalls(tree).filter((call) => call.afterSeq < lastSeq)]
}

export function runningCalls(tree: Tree, startedBefore = Number.MAX_SAFE_INTEGER): Call[] {
  return select(tree, 'lastSeq IS NULL AND at < ?', startedBefore)
}

/** The call that a result belongs to. It may have been given up on, and now finishes after all. */
export function findUnfinished(
  database: Database,
  { host, session, key }: { host: string; session: string; key: string },
): { id: number; root: string } | undefined {
  return database.get(
    `SELECT calls.id, root FROM calls JOIN trees ON trees.id = tree
     WHERE NOT isFinished AND host = ? AND session = ? AND key = ? ORDER BY calls.id DESC LIMIT 1`,
    host,
    session,
    key,
  )
}

/** The roots of the trees in which a session has a call running. */
export function findRunning(
  database: Database,
  { host, session }: { host: string; session: string },
): { root: string }[] {
  return database.all(
    `SELECT DISTINCT root FROM calls JOIN trees ON trees.id = tree
     WHERE NOT isFinished AND host = ? AND session = ? AND lastSeq IS NULL AND kind = 'agent'`,
    host,
    session,
  )
}

function encodePaths(tree: Tree, paths: readonly string[]): string {
  return JSON.stringify(paths.map((path) => tree.toStored(path)))
}

function decodePaths(tree: Tree, encoded: string): string[] {
  return JSON.parse(encoded).map((stored: string) => tree.fromStored(stored))
}

function select(tree: Tree, condition: string, ...values: number[]): Call[] {
  const query = `SELECT * FROM calls WHERE tree = ? AND ${condition}`
  return tree.database.all<CallRow>(query, tree.row.id, ...values).map((row) => ({
    ...row,
    isWholeTree: row.isWholeTree === 1,
    isFinished: row.isFinished === 1,
    namesAll: row.namesAll === 1,
    paths: decodePaths(tree, row.paths),
    doubtful: new Set(decodePaths(tree, row.doubtful)),
  }))
}
