// Belay never writes to a repository. For its refs, an undo gives the commands that put them back.
import { quoteIfNeeded } from '../../../system/quote.ts'
import { COMMIT, refNameOf, refsOf } from '../refs.ts'
import type { Tree } from '../tree.ts'
import type { NetChange } from './plan.ts'

/** A ref that has moved again since is left to the user. */
export function gitCommandsFor(tree: Tree, changes: readonly NetChange[]): string[] {
  const now = refsOf(tree)
  return changes.toReversed().flatMap(({ path, before, after }) => {
    const ref = refNameOf(tree, path)
    if (!before || now[ref] !== after?.content) return []
    const target = quoteIfNeeded(before.content)
    const branch = ref.replace(/^branch\//, '')
    if (ref === 'HEAD') return `git switch ${COMMIT.test(target) ? '--detach ' : ''}${target}`
    if (ref.startsWith('stash/')) return `git stash store ${target}`
    if (now.HEAD === branch && after) return `git reset ${target}`
    return `git branch ${after ? '--force ' : ''}${quoteIfNeeded(branch)} ${target}`
  })
}
