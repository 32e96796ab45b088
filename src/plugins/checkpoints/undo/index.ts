import { randomUUID } from 'node:crypto'
import { relative } from 'node:path'
import { listing } from '../../../core/text.ts'
import { withState } from '../../../store/retry.ts'
import { BELAY, undeliveredContext } from '../../../store/undelivered.ts'
import { type Call, markUndone, openCall, runningCalls } from '../calls.ts'
import { isTooLarge } from '../checkpoint.ts'
import { catchUp, finishCall, scopeOfAll } from '../follow.ts'
import { captureRefs } from '../refs.ts'
import { CHECKPOINTS_TABLE } from '../settings.ts'
import type { Tree } from '../tree.ts'
import { isFolder } from '../version.ts'
import { describeCall } from './choose.ts'
import { netChangesOf, type Plan, planUndo } from './plan.ts'
import { restore } from './restore.ts'

const LOCK_WAIT_MS = 5000
const MOST_TOLD = 20

export interface Undone extends Plan {
  /** The number by which this undo can be undone. Absent if it changed nothing. */
  id?: number
}

/** No checkpoint has yet seen what happened after the last call, or in one that was cut off. */
export async function catchUpWithCalls(tree: Tree): Promise<void> {
  await captureRefs(tree)
  await catchUp(tree, scopeOfAll(runningCalls(tree)))
}

/** Looks at the files as they are now, and plans by that. */
export async function previewUndo(
  tree: Tree,
  calls: readonly Call[],
  only: readonly string[],
): Promise<Plan> {
  const changed = netChangesOf(tree, calls).map(({ path }) => path)
  const { isWholeTree } = await catchUp(tree, { isWholeTree: true, paths: [] })
  const paths = changed.filter((path) => !isWholeTree || !tree.contains(path) || !tree.get(path))
  await catchUp(tree, { isWholeTree: false, paths })
  return planUndo(tree, calls, only)
}

/** Takes the steps at the `agreed` paths that are still safe. The undo can itself be undone. */
export async function carryOutUndo(
  tree: Tree,
  calls: readonly Call[],
  only: readonly string[],
  agreed?: readonly string[],
): Promise<Undone> {
  const plan = await previewUndo(tree, calls, only)
  const shown = new Set(agreed ?? pathsOf(plan))
  const steps = plan.steps.filter(({ path }) => shown.has(path))
  const [latest] = calls.slice(-1)
  if (!latest || steps.length === 0) return { ...plan, steps }

  const { host, session } = latest
  const paths = steps.map(({ path }) => path)
  const scope = { isWholeTree: !isTooLarge(tree), paths }
  const id = await openCall(tree, { kind: 'undo', host, session, ...scope })
  const failures = restore(tree, steps)
  await finishCall(tree, id)
  const isWhole = only.length === 0 && !failures.some(({ cause }) => cause === 'failed')
  if (isWhole) await markUndone(tree, calls, id)

  const failed = new Set(failures.map(({ path }) => path))
  const taken = steps.filter(({ path }) => !failed.has(path))
  const undone = { ...plan, steps: taken, left: [...plan.left, ...failures] }
  if (taken.length === 0) return undone
  await tellAgent(tree, calls, undone)
  return { ...undone, id }
}

export function pathsOf({ steps }: Plan): string[] {
  return steps.map(({ path }) => path)
}

/** Or the agent would go on as if its changes were still there. */
async function tellAgent(tree: Tree, calls: readonly Call[], { steps }: Plan): Promise<void> {
  const [call] = calls
  if (!call?.host || !call.session) return
  const files = steps.filter(({ before, after }) => !isFolder(before ?? after))
  const names = (files.length > 0 ? files : steps).map(({ path }) => relative(tree.root, path))
  const what = calls.length > 1 ? 'one of your turns' : JSON.stringify(describeCall(tree, call))
  const text = `The user ran \`belay undo\` on ${what}. These are now as they were before it: ${listing(names, true, MOST_TOLD)}. Read them again before you change them, and do not redo the change unless asked.`

  const event = { id: randomUUID(), host: call.host, session: call.session, projectId: '' }
  const report = (): void => undefined
  const options = { store: tree.context.store, event, plugin: BELAY, waitMs: LOCK_WAIT_MS, report }
  await withState(options, ({ session }) => {
    undeliveredContext(session).add([{ source: CHECKPOINTS_TABLE.name, text }])
  })
}
