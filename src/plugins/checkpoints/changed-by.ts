import type { SessionKey } from '../../core/sessions.ts'
import { isUndone } from './calls.ts'
import type { Change } from './changes.ts'
import { changesOf } from './claims.ts'
import { isRefChange } from './refs.ts'
import { locate } from './review/calls.ts'
import type { CheckpointContext } from './tree.ts'
import { isFolder } from './version.ts'

/** The files that a session's calls have changed since a time, oldest first. It takes no lock. */
export async function pathsChangedBy(
  context: CheckpointContext,
  { host, session }: SessionKey,
  since: number,
): Promise<string[]> {
  const condition = "kind = 'agent' AND host = ? AND session = ? AND at >= ?"
  return (await locate(context, condition, host, session, since)).flatMap(({ tree, call }) => {
    const changes = isUndone(tree, call) ? [] : changesOf(tree, call)
    return changes.filter(isOfFile).map(({ path }) => path)
  })
}

function isOfFile(change: Change): boolean {
  return !isRefChange(change) && !isFolder(change.after ?? change.before)
}
