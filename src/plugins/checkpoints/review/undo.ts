// `belay undo ID`, for a caller that is not in the call's work tree.
import { existsSync } from 'node:fs'
import { UserError } from '../../../core/errors.ts'
import { type CheckpointContext, withTree } from '../tree.ts'
import { chooseCalls } from '../undo/choose.ts'
import { carryOutUndo, catchUpWithCalls, pathsOf, previewUndo } from '../undo/index.ts'
import { type UndoView, viewUndo } from '../undo/view.ts'
import { locateCall } from './calls.ts'

/** The calls and the paths in a plan. A turn may gain more while the user reads it. */
interface Extent {
  calls: number[]
  paths: string[]
}

export interface UndoRequest {
  id: number
  isTurn?: boolean
  /** Only these files, named as in a view. */
  names?: readonly string[]
  /** The `extent` of the plan that the user has agreed to. Without it, nothing is changed. */
  agreed?: Extent
}

export async function undoCall(
  context: CheckpointContext,
  { id, isTurn, names = [], agreed }: UndoRequest,
): Promise<UndoView & { extent: Extent }> {
  const { root } = (await locateCall(context, id)).tree
  if (!existsSync(root)) {
    throw new UserError(`${root} is gone. If it has moved, run \`belay undo ${id}\` there.`)
  }
  return await withTree(context, root, async (tree) => {
    await catchUpWithCalls(tree)
    const paths = names.map((name) => tree.fromStored(name))
    const chosen = chooseCalls(tree, { id, paths, isTurn })
    const calls = chosen.filter((call) => agreed?.calls.includes(call.id) ?? true)
    const result = agreed
      ? await carryOutUndo(tree, calls, paths, agreed.paths)
      : await previewUndo(tree, calls, paths)
    const extent = { calls: calls.map((call) => call.id), paths: pathsOf(result) }
    return { ...viewUndo(tree, calls, result, agreed !== undefined), extent }
  })
}
