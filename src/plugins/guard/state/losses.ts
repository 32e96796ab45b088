import { basename, dirname, join, relative, sep } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { listing } from '../../../core/text.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isToolFolder } from '../../../system/generated.ts'
import { isWithin, toPosix } from '../../../system/paths.ts'
import { type Loss, listedLoss } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { savedByCopies } from './copies.ts'
import { statsOf } from './disk.ts'
import { isDisposablePath } from './disposable.ts'
import { type EarlierStep, gitStepsBefore, isMadeEarlier } from './earlier-commands.ts'
import { isGenerated, isLockFile } from './file-kinds.ts'
import { describeCommits, unpushedCommits } from './history.ts'
import {
  checkoutAt,
  displayPath,
  isTemporaryRoot,
  landmarksOf,
  placeOfFolder,
  type Zone,
} from './places.ts'
import { savedBy } from './saved.ts'
import { FILE_STATUSES, submodulesOf } from './status.ts'
import type { Target } from './targets.ts'
import { pause, select } from './time-limit.ts'
import { lossOfWork, MOST_LISTED, workAt, workWithoutGit } from './work.ts'

export type ZonedTarget = Target & { zone: Zone }

/** The command is absent when the call is a tool's. */
export type TargetCheck = (
  targets: readonly ZonedTarget[],
  context: GuardContext,
  command?: Command,
) => Promise<Loss>

/** What git cannot do without. The rest of `.git` is hooks, passing state and other tools' files. */
const HISTORY_IN_GIT =
  /^$|^(objects|refs|reftable|packed-refs|logs|HEAD|index|config|shallow|modules|worktrees|lfs|annex)($|\/)/

function isHistory(name: string): boolean {
  return HISTORY_IN_GIT.test(name) && !/\.lock$|(^|\/)tmp_\w+$/.test(name)
}

function describeTargets(
  targets: readonly Target[],
  isAll: boolean,
  context: GuardContext,
): string {
  const guess = targets.find(({ ifEmpty }) => ifEmpty)?.ifEmpty
  const paths = listing(
    targets.map(({ path }) => displayPath(path, context)),
    isAll,
  )
  return guess ? `${paths} (if a variable in ${listing([guess])} is empty)` : paths
}

/** A `node_modules` beside a `package.json`. A global installation has no such file. */
function isReinstallable(path: string): boolean {
  return basename(path) === 'node_modules' && !!statsOf(join(dirname(path), 'package.json'))
}

/**
 * Whether a missing path is one that is cleared just in case: a file or a tool's folder in the
 * home. Any other suggests that the line runs somewhere else than the guard or the agent thinks.
 */
function isLeftover(path: string, { args }: Command, home: string): boolean {
  if (!isWithin(path, home)) return false
  const isTools = relative(home, path).startsWith('.') || isToolFolder(path)
  return isTools || !parseOptions(args).has('-r', '-R', '--recursive')
}

export const outsideProject: TargetCheck = async (targets, context, command) => {
  const { home, worktree } = landmarksOf(context)
  const lost = await select(context, targets, ({ path, zone, affects, isJunk }) => {
    if (isJunk) return false
    if (zone === 'vital' || isTemporaryRoot(path, context)) {
      // A search through the project or a temporary folder is judged by what it finds there.
      const isSearchable = path === worktree || isTemporaryRoot(path, context)
      return (
        !affects ||
        !isSearchable ||
        path === home ||
        (isTemporaryRoot(path, context) && affects(join(path, 'any')))
      )
    }
    if (isDisposablePath(path, context)) return false
    if (zone === 'checkout') return !isGenerated(path, checkoutAt(path, context) ?? path)
    if (zone !== 'outside' || isReinstallable(path)) return false
    if (!command || statsOf(path)) return true
    return !isLeftover(path, command, home) && !isMadeEarlier(path, command, context)
  })
  if (lost.length === 0) return undefined
  const isWhole = lost.some(({ path, affects }) => !affects && isWithin(worktree, path))
  const which = isWhole ? 'and the whole project with it' : 'outside the project'
  const listed = lost.slice(0, MOST_LISTED)
  const isAll = listed.length === lost.length
  const words = `This would destroy what is in ${describeTargets(listed, isAll, context)}, ${which}.`
  return listedLoss(words, { paths: listed.map(({ path }) => path), isComplete: isAll })
}

export const repositoryHistory: TargetCheck = async (targets, context) => {
  const { worktree } = landmarksOf(context)
  for (const { path, zone, affects, only } of targets) {
    await pause(context, path)
    const top = checkoutAt(path, context)
    if (!top || only || zone === 'scratch') continue
    const gitDir = join(top, '.git')
    const isInside = isWithin(path, gitDir) && isHistory(toPosix(relative(gitDir, path)))
    const isDestroyed = affects
      ? isWithin(gitDir, path) && affects(join(gitDir, 'HEAD'))
      : path === top
    if (!isDestroyed && !(isInside && (!affects || affects(join(path, 'HEAD'))))) continue
    if (!statsOf(path)) continue
    if (top === worktree) {
      return `This would destroy the project's history, in ${displayPath(gitDir, context)}.`
    }
    // A linked worktree's or a submodule's commits are kept elsewhere.
    const isToolsClone = relative(worktree, top).split(sep).some(isToolFolder)
    if (!statsOf(gitDir)?.isDirectory() || isToolsClone) continue
    const commits = await unpushedCommits(context, top)
    const loss = describeCommits(commits, `that ${displayPath(top, context)} has not pushed`)
    if (loss) return loss
  }
  return undefined
}

export const uncommittedWork: TargetCheck = (targets, context, command) => {
  const { worktree } = landmarksOf(context)
  const stepsIn = new Map<string, EarlierStep[]>()

  function workIn(top: string, target: Target): AsyncGenerator<string> {
    const steps = stepsIn.get(top) ?? (command ? gitStepsBefore(command, context, top) : [])
    stepsIn.set(top, steps)
    const saved = savedBy(steps, target.path)
    const only = (target.only ?? FILE_STATUSES).filter((status) => !saved.has(status))
    return workAt({ ...target, only }, top, context)
  }

  async function* workOf(target: ZonedTarget): AsyncGenerator<string> {
    const { path, zone } = target
    await pause(context, path)
    if (zone === 'scratch' || zone === 'outside' || (zone === 'vital' && path !== worktree)) return
    const stats = statsOf(path)
    if (!stats || stats.isSymbolicLink()) return
    const top = checkoutAt(path, context)
    if (top && isWithin(path, join(top, '.git'))) return
    // A repository of dotfiles around a plain project may ignore all of it, and so protects nothing.
    const place = placeOfFolder(context, stats.isDirectory() ? path : dirname(path))
    if (top !== place.worktree) return yield* workWithoutGit(target, worktree, context)
    yield* workIn(top, target)
    for (const inner of submodulesOf(context, top)) {
      if (isWithin(inner, path)) yield* workIn(inner, { ...target, path: inner })
    }
  }

  const isDestroyed = (copy: string): boolean => targets.some(({ path }) => isWithin(copy, path))
  const isSaved = command && savedByCopies(command, context, isDestroyed)
  return lossOfWork(targets.map(workOf), context, (file) => !isLockFile(file) && !isSaved?.(file))
}
