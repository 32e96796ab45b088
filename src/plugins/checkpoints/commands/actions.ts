import { resolve } from 'node:path'
import { UserError } from '../../../core/errors.ts'
import { plain } from '../../../core/text.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { ancestorsOf, canonical } from '../../../system/project.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { askToGoAhead } from '../../../terminal/go-ahead.ts'
import type { ListOptions } from '../../../terminal/limit.ts'
import { pretty, print, printJson } from '../../../terminal/output.ts'
import { refuseInsideAgent } from '../../../terminal/own-terminal.ts'
import { type Call, latestCalls } from '../calls.ts'
import { checkpointsOf } from '../context.ts'
import { hasCopy, readCopy } from '../copies.ts'
import { catchUp } from '../follow.ts'
import { withoutLinksAbove } from '../scope.ts'
import { openCheckpoints } from '../tables.ts'
import { type CheckpointContext, hasTree, type Tree, withTree } from '../tree.ts'
import { type Choice, chooseCalls, notableChanges } from '../undo/choose.ts'
import { carryOutUndo, catchUpWithCalls, pathsOf, previewUndo, type Undone } from '../undo/index.ts'
import { isChosen, netChangesOf } from '../undo/plan.ts'
import { type CallView, viewCall, viewUndo } from '../undo/view.ts'
import { isFolder, whyNoCopy } from '../version.ts'
import { printCalls, printUncopied, printUndo } from './print.ts'

interface Options extends ListOptions {
  list?: boolean
  all?: boolean
  turn?: boolean
  print?: boolean
  dryRun?: boolean
  yes?: boolean
}

type InTree = <Result>(work: (tree: Tree) => Promise<Result>) => Promise<Result>

export async function run(
  first: string | undefined,
  rest: string[],
  options: Options,
): Promise<void> {
  const id = first && /^\d+$/.test(first) ? Number(first) : undefined
  const named = first === undefined || id !== undefined ? rest : [first, ...rest]
  const paths = named.map((path) => withoutLinksAbove(resolve(path)))
  const choice = { id, paths, isTurn: options.turn }
  const home = currentHome()

  await withStore(home.root, async (store) => {
    const context = checkpointsOf({ home, store })
    const root = await findRoot(context)
    if (!root && options.list) return options.json ? printJson([]) : printCalls([])
    if (!root) {
      throw new UserError(
        `No agent has made a call that may write in ${pretty(currentPlace().worktree)}, so there is nothing to undo.`,
      )
    }
    const inTree: InTree = (work) => withTree(context, root, work)
    await inTree((tree) => catchUpIfNeeded(tree, options))
    if (options.list) await inTree(async (tree) => list(tree, choice, options))
    else if (options.print) await inTree(async (tree) => printOldText(tree, choice))
    else await undo(inTree, choice, options)
  })
}

/** The nearest folder around this one that has checkpoints. Outside git, a session's first folder. */
async function findRoot({ store }: CheckpointContext): Promise<string | undefined> {
  const database = await openCheckpoints(store)
  return [...ancestorsOf(canonical(currentPlace().cwd))].find((folder) => hasTree(database, folder))
}

async function catchUpIfNeeded(tree: Tree, { all }: Options): Promise<void> {
  if (all) await catchUp(tree, { isWholeTree: true, paths: [] })
  await catchUpWithCalls(tree)
}

function list(tree: Tree, { paths }: Choice, { all, limit, json }: Options): void {
  const views: CallView[] = []
  for (const call of latestCalls(tree)) {
    if (call.kind === 'between' && !all) continue
    const changes = notableChanges(tree, call)
    if (changes.some((change) => isChosen(change, paths))) views.push(viewCall(tree, call, changes))
    if (views.length === limit) break
  }
  if (json) printJson(views)
  else printCalls(views)
  if (!json) printUncopied(tree)
}

function printOldText(tree: Tree, choice: Choice): void {
  // A copy is the file byte for byte, secrets and all.
  refuseInsideAgent('undo --print')
  const [path, ...others] = choice.paths
  if (!path || others.length > 0) throw new UserError('Name the one file to print.')
  const changes = netChangesOf(tree, chooseCalls(tree, choice))
  const version = changes.find((change) => change.path === path)?.before
  if (!version || isFolder(version)) {
    throw new UserError(`That call did not change or delete a file at ${pretty(path)}.`)
  }
  if (!hasCopy(tree.database, version)) {
    throw new UserError(`${pretty(path)} was not copied, because ${whyNoCopy(version)}.`)
  }
  const bytes = readCopy(tree.database, version)
  if (process.stdout.isTTY) print(plain(bytes.toString()))
  else process.stdout.write(bytes)
}

async function undo(inTree: InTree, choice: Choice, options: Options): Promise<void> {
  const { paths } = choice
  const calls = await inTree(async (tree) => chooseCalls(tree, choice))
  await inTree(async (tree) => assertConcerned(tree, calls, paths))
  const show = (tree: Tree, result: Undone, isDone: boolean): Undone => {
    const view = viewUndo(tree, calls, result, isDone)
    if (options.json) printJson(view)
    else printUndo(view)
    return result
  }

  let agreed: string[] | undefined
  if (options.dryRun || !options.yes) {
    const plan = await inTree(async (tree) =>
      show(tree, await previewUndo(tree, calls, paths), false),
    )
    if (options.dryRun) return
    // The tree is not held meanwhile, so that agents can go on working.
    if (plan.steps.length === 0) return setExitCode(plan)
    if ((await askToGoAhead()) !== 'yes') return print('Nothing was changed.')
    agreed = pathsOf(plan)
  }
  setExitCode(
    await inTree(async (tree) => show(tree, await carryOutUndo(tree, calls, paths, agreed), true)),
  )
}

function assertConcerned(tree: Tree, calls: readonly Call[], paths: readonly string[]): void {
  const changes = netChangesOf(tree, calls)
  const stray = paths.find((path) => !changes.some((change) => isChosen(change, [path])))
  if (!stray) return
  throw new UserError(
    `That call did not change ${pretty(stray)}. \`belay undo --list PATH\` shows the calls that did.`,
  )
}

function setExitCode({ left }: Undone): void {
  if (left.length > 0) process.exitCode = 1
}
