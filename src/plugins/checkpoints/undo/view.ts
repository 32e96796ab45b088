// Calls and undos as plain data, for the terminal and for `--json`.
import { dirname, sep } from 'node:path'
import { type Call, isUndone } from '../calls.ts'
import { wasOpenForLong } from '../doubts.ts'
import { isRefChange, refNameOf } from '../refs.ts'
import type { Tree } from '../tree.ts'
import { isFolder } from '../version.ts'
import { describeCall, notableChanges } from './choose.ts'
import { gitCommandsFor } from './git-commands.ts'
import type { Undone } from './index.ts'
import type { Left, NetChange } from './plan.ts'

export interface CallView {
  id: number
  at: string
  kind: Call['kind']
  host: string | null
  session: string | null
  call: string
  isFinished: boolean
  isUndone: boolean
  /** Relative to the top of the checkout, unless they are outside it. */
  files: string[]
  refs: string[]
}

export interface UndoView {
  root: string
  calls: CallView[]
  isDone: boolean
  changes: { path: string; action: 'restore' | 'revert' | 'remove' }[]
  left: Left[]
  /** Why the changes may hold some of the user's work. */
  warning?: string
  /** Commands that would put branches and stashes back. */
  git: string[]
  /** The number by which this undo can be undone. */
  id?: number
}

export function viewCall(tree: Tree, call: Call, changes: readonly NetChange[]): CallView {
  const { id, kind, host, session, isFinished } = call
  const files = withoutImpliedFolders(changes.filter((change) => !isRefChange(change)))
  return {
    id,
    at: new Date(call.at).toISOString(),
    kind,
    host,
    session,
    call: describeCall(tree, call),
    isFinished,
    isUndone: isUndone(tree, call),
    files: files.map((change) => nameOf(tree, change)),
    refs: viewRefs(tree, changes),
  }
}

export function viewRefs(tree: Tree, changes: readonly NetChange[]): string[] {
  const refs = changes.filter(isRefChange).map(({ path }) => refNameOf(tree, path))
  return refs.map((ref) => (ref.startsWith('stash/') ? 'a stash' : ref.replace('/', ' ')))
}

export function viewUndo(
  tree: Tree,
  calls: readonly Call[],
  { steps, left, refs, id }: Undone,
  isDone: boolean,
): UndoView {
  return {
    root: tree.root,
    calls: calls.map((call) => viewCall(tree, call, notableChanges(tree, call))),
    isDone,
    changes: withoutImpliedFolders(steps).map((step) => ({
      path: nameOf(tree, step),
      action: actionOf(step),
    })),
    left: left.map((each) => ({ ...each, path: tree.toStored(each.path) })),
    warning: warningAbout(calls, steps),
    git: gitCommandsFor(tree, refs),
    id,
  }
}

function warningAbout(calls: readonly Call[], steps: readonly NetChange[]): string | undefined {
  if (calls.some(({ isFinished }) => !isFinished)) {
    return 'Its result never came, so some of these changes may be yours.'
  }
  if (calls.some(wasOpenForLong) && steps.some(({ after }) => after)) {
    return 'If you saved one of these files while the call waited or ran, your edit goes with it.'
  }
  return undefined
}

function actionOf({ before, after }: NetChange): UndoView['changes'][number]['action'] {
  if (!before) return 'remove'
  return after ? 'revert' : 'restore'
}

export function nameOf(tree: Tree, { path, before, after }: NetChange): string {
  const name = tree.toStored(path) || '.'
  return isFolder(before ?? after) ? name + sep : name
}

/** A folder that comes or goes with its files needs no line of its own. */
export function withoutImpliedFolders(changes: readonly NetChange[]): NetChange[] {
  const parents = new Set(changes.map(({ path }) => dirname(path)))
  return changes.filter(({ path, before, after }) => !parents.has(path) || (before && after))
}
