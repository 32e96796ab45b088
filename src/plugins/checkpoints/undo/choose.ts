// Which calls an undo is about, and what to call them.
import { UserError } from '../../../core/errors.ts'
import { isSameSession, type SessionEntry } from '../../../core/sessions.ts'
import { findCallEntry, openRecord } from '../../../sessions/index.ts'
import { type Call, findCall, isUndone, latestCalls } from '../calls.ts'
import { isRefChange, refNameOf, refsOf } from '../refs.ts'
import type { Tree } from '../tree.ts'
import { skipOf } from '../version.ts'
import { isChosen, type NetChange, netChangesOf } from './plan.ts'

export interface Choice {
  id?: number
  /** Absolute. */
  paths: readonly string[]
  isTurn?: boolean
}

const SEE_LIST = '`belay undo --list` shows the calls that can be undone.'

/** Oldest first. */
export function chooseCalls(tree: Tree, { id, paths, isTurn }: Choice): Call[] {
  const call = id === undefined ? latestUndoable(tree, paths) : findCall(tree, id)
  if (!call) throw new UserError(`No call here has the number ${id}. ${SEE_LIST}`)
  return isTurn ? turnOf(tree, call) : [call]
}

/** A cache that a tool has dropped, or a new branch, is not worth a line. */
export function notableChanges(tree: Tree, call: Call): NetChange[] {
  return netChangesOf(tree, [call]).filter((change) => {
    return isRefChange(change) ? change.before : skipOf(change.before) !== 'generated'
  })
}

/** The call in the words of the session's record, which are redacted. */
export function describeCall(tree: Tree, call: Call): string {
  if (call.kind === 'undo') return 'belay undo'
  if (call.kind === 'between') return 'between calls'
  return entryOf(tree, call)?.command ?? call.tool ?? ''
}

/** Repeated, this goes back one call at a time. */
function latestUndoable(tree: Tree, paths: readonly string[]): Call {
  for (const call of latestCalls(tree)) {
    if (call.kind !== 'agent' || isUndone(tree, call)) continue
    const changes = notableChanges(tree, call).filter((change) => isChosen(change, paths))
    if (changes.some((change) => isWorthUndoing(tree, call, change, paths.length > 0))) return call
  }
  const what = paths.length > 0 ? 'that path' : 'a file here'
  throw new UserError(`No call that is left to undo has changed ${what}. ${SEE_LIST}`)
}

/**
 * A commit, or an edit during a call that never ran, must not hide the call before it. A call that
 * did run and may have made a change is not passed over, or the wrong call would be undone.
 */
function isWorthUndoing(tree: Tree, call: Call, change: NetChange, isNamed: boolean): boolean {
  const { after, isCertain } = change
  if (isRefChange(change)) return !after && !(refNameOf(tree, change.path) in refsOf(tree))
  return !after || isCertain || isNamed || call.doubtful.has(change.path)
}

function turnOf(tree: Tree, call: Call): Call[] {
  const turn = entryOf(tree, call)?.turn
  if (turn === undefined) {
    throw new UserError(`The record does not say which turn call ${call.id} was in. Undo it alone.`)
  }
  const calls = [...latestCalls(tree)].filter(
    (each) => each.kind === 'agent' && isSameSession(each, call) && !isUndone(tree, each),
  )
  return calls.filter((each) => entryOf(tree, each)?.turn === turn).reverse()
}

function entryOf({ context }: Tree, call: Call): SessionEntry | undefined {
  const { host, session, request } = call
  if (host === null || session === null || request === null) return undefined
  return findCallEntry(openRecord(context.store), { host, session }, request)
}
