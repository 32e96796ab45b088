// Whose a change is. Calls overlap, so each change goes to the calls with the best claim to it.
import { isSameSession } from '../../core/sessions.ts'
import { isWithinAny } from '../../system/project.ts'
import { type Call, callsDuring } from './calls.ts'
import { type Change, changesBetween, latestSeq } from './changes.ts'
import type { Tree } from './tree.ts'

export interface ClaimedChange extends Change {
  /** False if the call never finished, or if the user or another session may have made it. */
  isCertain: boolean
}

/** From the weakest claim to the strongest. Any finished call outranks any other. */
const CLAIM = { between: 1, wasRunning: 2, namesIt: 3, isItsOnlyWork: 4, finished: 10 }

const namedPaths = new WeakMap<Call, Set<string>>()

export function changesOf(tree: Tree, call: Call): ClaimedChange[] {
  const lastSeq = call.lastSeq ?? latestSeq(tree)
  const rivals = callsDuring(tree, call.afterSeq, lastSeq)
  return changesBetween(tree, call.afterSeq, lastSeq).flatMap((change) => {
    const claimants = bestClaimants(tree, change, rivals)
    if (!claimants.some(({ id }) => id === call.id)) return []
    const isUnrivalled = claimants.every((each) => isSameSession(each, call))
    return { ...change, isCertain: isUnrivalled && surelyMade(call, change) }
  })
}

/** For a call that has a claim to the change. */
export function surelyMade(call: Call, { path }: Change): boolean {
  return call.isFinished && !call.doubtful.has(path)
}

export function claimantsOf(tree: Tree, change: Change): Call[] {
  return bestClaimants(tree, change, callsDuring(tree, change.seq - 1, change.seq))
}

function bestClaimants(tree: Tree, change: Change, calls: readonly Call[]): Call[] {
  const strengths = calls.map((call) => strengthOf(tree, change, call))
  const best = Math.max(CLAIM.between, ...strengths)
  return calls.filter((_, index) => strengths[index] === best)
}

function strengthOf(tree: Tree, { seq, path }: Change, call: Call): number {
  if (seq <= call.afterSeq || seq > (call.lastSeq ?? Infinity)) return 0
  const isNamed = names(call, path)
  if (!isNamed && !(call.isWholeTree && tree.contains(path))) return 0
  if (call.kind === 'between') return CLAIM.between

  const isExact = call.kind === 'undo' || !call.isWholeTree
  const ifNamed = isExact ? CLAIM.isItsOnlyWork : CLAIM.namesIt
  return (isNamed ? ifNamed : CLAIM.wasRunning) + (call.isFinished ? CLAIM.finished : 0)
}

/** Whether the call names the path, or a folder above it. */
export function names(call: Call, path: string): boolean {
  if (call.paths.length === 0) return false
  const named = namedPaths.get(call) ?? new Set(call.paths)
  namedPaths.set(call, named)
  return isWithinAny(path, named)
}
