import type { SessionKey } from '../../core/sessions.ts'
import { findCall, isUndone } from './calls.ts'
import { changesOf } from './claims.ts'
import { openCheckpoints } from './tables.ts'
import { type CheckpointContext, Tree } from './tree.ts'
import { isFolder } from './version.ts'

/** The files that a session's calls have changed since a time, oldest first. It takes no lock. */
export async function pathsChangedBy(
  context: CheckpointContext,
  { host, session }: SessionKey,
  since: number,
): Promise<string[]> {
  const database = await openCheckpoints(context.store)
  const rows = database.all<Tree['row'] & { call: number }>(
    `SELECT trees.*, calls.id AS call FROM calls JOIN trees ON trees.id = tree
     WHERE kind = 'agent' AND host = ? AND session = ? AND at >= ? ORDER BY calls.id`,
    ...[host, session, since],
  )
  return rows.flatMap((row) => {
    const tree = new Tree(context, database, row)
    const call = findCall(tree, row.call)
    const changes = call && !isUndone(tree, call) ? changesOf(tree, call) : []
    return changes.filter(({ before, after }) => !isFolder(after ?? before)).map(({ path }) => path)
  })
}
