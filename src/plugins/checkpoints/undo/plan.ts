// What taking some calls back would change, and what it would leave.

import { isWithin } from '../../../system/paths.ts'
import type { Call } from '../calls.ts'
import { type ClaimedChange, changesOf } from '../claims.ts'
import { hasCopy } from '../copies.ts'
import { isRefChange } from '../refs.ts'
import type { Tree } from '../tree.ts'
import { isFolder, isSameVersion, skipOf, type Version, whyNoCopy } from '../version.ts'

/** All that the calls did to one path. */
export interface NetChange extends Omit<ClaimedChange, 'seq'> {
  /** Someone else changed the path between two of the calls. */
  isInterrupted: boolean
}

export interface Left {
  path: string
  /** `newer` and `unsure` leave someone's work alone. `no-copy` cannot be put back. */
  cause: 'newer' | 'unsure' | 'no-copy' | 'failed'
  reason: string
  /** There is a copy of what the file held before. */
  hasOldText: boolean
}

export interface Plan {
  steps: NetChange[]
  left: Left[]
  refs: NetChange[]
}

/** Oldest call first. A path that ends as it began is left out. */
export function netChangesOf(tree: Tree, calls: readonly Call[]): NetChange[] {
  // Calls that ran side by side share their changes.
  const bySeq = new Map(
    calls.flatMap((call) => changesOf(tree, call)).map((each) => [each.seq, each]),
  )
  const net = new Map<string, NetChange>()
  for (const { path, before, after, isCertain } of [...bySeq.values()].sort(
    (a, b) => a.seq - b.seq,
  )) {
    const earlier = net.get(path)
    net.set(path, {
      path,
      before: earlier ? earlier.before : before,
      after,
      isCertain: isCertain && (earlier?.isCertain ?? true),
      isInterrupted: earlier
        ? earlier.isInterrupted || !isSameVersion(earlier.after, before)
        : false,
    })
  }
  const changes = [...net.values()].filter(({ before, after }) => !isSameVersion(before, after))
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** The tree must have just been brought up to date. With `only`, other paths are not touched. */
export function planUndo(tree: Tree, calls: readonly Call[], only: readonly string[]): Plan {
  const all = netChangesOf(tree, calls)
  const plan: Plan = { steps: [], left: [], refs: only.length > 0 ? [] : all.filter(isRefChange) }
  for (const change of all.filter((each) => !isRefChange(each) && isChosen(each, only))) {
    const { path, before } = change
    if (isSameVersion(tree.get(path), before) || skipOf(before) === 'generated') continue
    const obstacle = obstacleTo(tree, change, only.length > 0)
    const hasOldText = before !== undefined && !isFolder(before) && hasCopy(tree.database, before)
    if (obstacle) plan.left.push({ path, ...obstacle, hasOldText })
    else plan.steps.push(change)
  }
  return plan
}

export function isChosen({ path }: Pick<NetChange, 'path'>, only: readonly string[]): boolean {
  return only.length === 0 || only.some((named) => isWithin(path, named))
}

function obstacleTo(
  tree: Tree,
  { path, before, after, isCertain, isInterrupted }: NetChange,
  isNamed: boolean,
): Pick<Left, 'cause' | 'reason'> | undefined {
  const lacksCopy = (version: Version): boolean => !hasCopy(tree.database, version)
  if (before && lacksCopy(before)) {
    return { cause: 'no-copy', reason: `It was not copied, because ${whyNoCopy(before)}.` }
  }
  if (isInterrupted || !isSameVersion(tree.get(path), after)) {
    return { cause: 'newer', reason: 'It has been changed since.' }
  }
  if (after && lacksCopy(after)) {
    return { cause: 'newer', reason: `What it holds now has no copy, because ${whyNoCopy(after)}.` }
  }
  // Putting back what was deleted overwrites nothing, whoever deleted it.
  if (after && !isCertain && !isNamed) {
    return { cause: 'unsure', reason: 'Someone else may have changed it. Name it to undo it.' }
  }
  return undefined
}
