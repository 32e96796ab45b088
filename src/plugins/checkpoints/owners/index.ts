// Whose work a call would lose, by the journal. The guard asks this before it stops a call.

import { isOff } from '../../../config/switches.ts'
import type { HookEvent } from '../../../core/events.ts'
import type { BuiltinContext } from '../../builtin.ts'
import { checkpointsOf } from '../context.ts'
import { hasCopy } from '../copies.ts'
import { catchUp } from '../follow.ts'
import { captureRefs } from '../refs.ts'
import { withoutLinksAbove } from '../scope.ts'
import { CHECKPOINTS_TABLE } from '../settings.ts'
import { type Tree, withTree } from '../tree.ts'
import { isFolder, skipOf } from '../version.ts'
import { ownersOfCommits } from './commits.ts'
import { type Owner, Tracer, UNSAVED, USER } from './tracer.ts'

export type { Owner }

/** The guard is waiting, and can do without the answer. */
const LOCK_WAIT_MS = 1000

export interface Work {
  /** A folder stands for all that is in it. */
  paths: readonly string[]
  /** Stashes, and what only some branch holds, newest first. `checkout` is the top of one. */
  commits: readonly { checkout: string; commits: readonly string[] }[]
}

/** An owner for each file and each commit. */
export interface Owners {
  files: Owner[]
  commits: Owner[]
}

/** Looks at the work first, so the answer covers what the user typed a second ago. */
export async function findOwners(
  event: HookEvent,
  { home, store, off, dryRun }: BuiltinContext,
  work: Work,
): Promise<Owners | undefined> {
  if (dryRun || isOff(off, CHECKPOINTS_TABLE.name)) return undefined
  const context = { ...checkpointsOf({ home, store }), waitMs: LOCK_WAIT_MS }
  const paths = work.paths.map(withoutLinksAbove)

  return await withTree(context, event.worktree, async (tree) => {
    await catchUp(tree, { isWholeTree: false, paths })
    if (work.commits.length > 0) await captureRefs(tree)
    const tracer = new Tracer(tree, event)
    const owners: Owners = { files: [], commits: [] }
    for (const path of paths) owners.files.push(...(await ownersAt(tree, tracer, path)))
    for (const { checkout, commits } of work.commits) {
      const isHere = checkout === tree.root
      owners.commits.push(...(isHere ? await ownersOfCommits(tree, tracer, commits) : [USER]))
    }
    return owners
  })
}

async function ownersAt(tree: Tree, tracer: Tracer, named: string): Promise<Owner[]> {
  const known = tree.get(named)
  if (!known) return [UNSAVED]
  const inside = tree.below(named).filter(([, version]) => skipOf(version) !== 'generated')
  const owners: Owner[] = []
  for (const [path, version] of [[named, known] as const, ...inside]) {
    if (!hasCopy(tree.database, version)) owners.push(UNSAVED)
    else if (!isFolder(version)) owners.push(await tracer.ownerOfFile(path))
  }
  return owners
}
