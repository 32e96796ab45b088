// Takes a checkpoint before and after each call that may write.
import { createHash } from 'node:crypto'
import type { HookEvent } from '../../core/events.ts'
import { nameOfTool } from '../../core/mcp-call.ts'
import { isSameSession } from '../../core/sessions.ts'
import { HOUR_MS } from '../../core/time.ts'
import {
  type Call,
  closeCall,
  findCall,
  findRunning,
  findUnfinished,
  noteResult,
  openCall,
  runningCalls,
} from './calls.ts'
import { type Change, latestSeq } from './changes.ts'
import { type Checkpoint, takeCheckpoint } from './checkpoint.ts'
import { changesOf } from './claims.ts'
import { hasCopy } from './copies.ts'
import { findDoubtful } from './doubts.ts'
import { isRefChange } from './refs.ts'
import type { Scope } from './scan.ts'
import { scopeOf } from './scope.ts'
import { openCheckpoints } from './tables.ts'
import { type CheckpointContext, type Tree, withTree } from './tree.ts'
import { omissionOf } from './version.ts'

/** A call that has run for longer than this is taken to have been cut off. */
const LONGEST_CALL_MS = HOUR_MS

type ToolEvent = HookEvent<'pre-tool' | 'post-tool'>

/** Returns what the checkpoint could not copy. */
export async function beforeCall(event: ToolEvent, context: CheckpointContext): Promise<string[]> {
  const { host, session, id: request, tool, worktree } = event
  const scope = await scopeOf(tool, worktree)
  return await withTree(context, worktree, async (tree) => {
    const { isWholeTree, warnings } = await catchUp(tree, scope)
    const call = { host, session, request, key: keyOf(event), tool: nameOfTool(tool) }
    await openCall(tree, { ...call, kind: 'agent', ...scope, isWholeTree })
    return warnings
  })
}

/** Returns the call's changes that cannot be undone, because there was no copy. */
export async function afterCall(
  event: HookEvent<'post-tool'>,
  context: CheckpointContext,
): Promise<Change[]> {
  const endedAt = Date.now()
  const database = await openCheckpoints(context.store)
  const found = findUnfinished(database, { ...event, key: keyOf(event) })
  if (!found) return []
  return await withTree(context, found.root, async (tree) => {
    await finishCall(tree, found.id)
    const call = findCall(tree, found.id)
    if (!call) return []
    const changes = changesOf(tree, call).filter((change) => !isRefChange(change))
    if (changes.length === 0) return []
    await noteResult(tree, call.id, endedAt, findDoubtful(tree, call, changes, event, endedAt))
    return changes.filter((change) => isLostForGood(tree, change))
  })
}

/** At a turn's edge, a call that is still open will most likely send no result. */
export async function giveUpOnCalls(event: HookEvent, context: CheckpointContext): Promise<void> {
  const isOwn = (call: Call): boolean => call.kind === 'agent' && isSameSession(call, event)
  for (const { root } of findRunning(await openCheckpoints(context.store), event)) {
    await withTree(context, root, (tree) => endCalls(tree, runningCalls(tree).filter(isOwn), false))
  }
}

/** A checkpoint at which no call ends. What it finds was done by the user or in the background. */
export async function catchUp(tree: Tree, scope: Scope): Promise<Checkpoint> {
  await endCalls(tree, runningCalls(tree, Date.now() - LONGEST_CALL_MS), false)
  const afterSeq = latestSeq(tree)
  const checkpoint = await takeCheckpoint(tree, scope, false)
  if (latestSeq(tree) > afterSeq) {
    const id = await openCall(tree, { kind: 'between', isWholeTree: true, paths: [], afterSeq })
    await closeCall(tree, id, true)
  }
  return checkpoint
}

export async function finishCall(tree: Tree, id: number): Promise<void> {
  const call = findCall(tree, id)
  await endCalls(tree, call ? [call] : [], true)
}

async function endCalls(tree: Tree, calls: readonly Call[], isFinished: boolean): Promise<void> {
  if (calls.length === 0) return
  await takeCheckpoint(tree, scopeOfAll(calls), true)
  for (const { id } of calls) await closeCall(tree, id, isFinished)
}

export function scopeOfAll(calls: readonly Call[]): Scope {
  const paths = [...new Set(calls.flatMap((call) => call.paths))]
  return { isWholeTree: calls.some((call) => call.isWholeTree), paths }
}

/** A file that is rewritten all the time, such as a large database, is not told of at each call. */
function isLostForGood({ database }: Tree, { before, after }: Change): boolean {
  if (!before || after) return false
  return omissionOf(before) !== 'generated' && !hasCopy(database, before)
}

/** Where the host gives a call no id, its result is known by who ran what. */
function keyOf({ tool, agent }: ToolEvent): string {
  if (tool.id) return tool.id
  const call = JSON.stringify([agent?.id, tool.name, tool.command, tool.paths])
  return createHash('sha256').update(call).digest('hex')
}
