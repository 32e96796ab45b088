// Finds calls from outside their work tree, by their session or their number. It takes no lock.
import { UserError } from '../../../core/errors.ts'
import type { SessionKey } from '../../../core/sessions.ts'
import { type Call, findCall, isUndone } from '../calls.ts'
import { openCheckpoints } from '../tables.ts'
import { type CheckpointContext, Tree } from '../tree.ts'

export interface Located {
  tree: Tree
  call: Call
}

/** The calls of a session that the events with these ids announced, oldest first. */
export function locateCalls(
  context: CheckpointContext,
  { host, session }: SessionKey,
  requests: readonly string[],
): Promise<Located[]> {
  const condition = 'host = ? AND session = ? AND request IN (SELECT value FROM json_each(?))'
  return locate(context, condition, host, session, JSON.stringify(requests))
}

export async function locateCall(context: CheckpointContext, id: number): Promise<Located> {
  const [found] = await locate(context, 'calls.id = ?', id)
  if (!found) throw new UserError(`The checkpoints of call ${id} have expired.`)
  return found
}

/** The ids of the events that announced a session's calls, where those may have changed a file. */
export async function listRequests(
  { store }: CheckpointContext,
  { host, session }: SessionKey,
): Promise<string[]> {
  const query = 'SELECT request FROM calls WHERE host = ? AND session = ? AND request IS NOT NULL'
  const rows = (await openCheckpoints(store)).all<{ request: string }>(query, host, session)
  return rows.map(({ request }) => request)
}

/** The number of the latest undo that took back a whole call, or 0. */
export async function latestUndo({ store }: Pick<CheckpointContext, 'store'>): Promise<number> {
  const query = 'SELECT max(undoneBy) AS id FROM calls WHERE undoneBy IS NOT NULL'
  return (await openCheckpoints(store)).get<{ id: number | null }>(query)?.id ?? 0
}

/** The number of the undo that took this call back, while that holds. */
export function undoOf({ tree, call }: Located): number | undefined {
  return isUndone(tree, call) ? (call.undoneBy ?? undefined) : undefined
}

/** The calls that meet a condition on their table, oldest first. */
export async function locate(
  context: CheckpointContext,
  condition: string,
  ...values: (string | number)[]
): Promise<Located[]> {
  const database = await openCheckpoints(context.store)
  const rows = database.all<Tree['row'] & { call: number }>(
    `SELECT trees.*, calls.id AS call FROM calls JOIN trees ON trees.id = tree
     WHERE ${condition} ORDER BY calls.id`,
    ...values,
  )
  return rows.flatMap((row) => {
    const tree = new Tree(context, database, row)
    const call = findCall(tree, row.call)
    return call ? { tree, call } : []
  })
}
