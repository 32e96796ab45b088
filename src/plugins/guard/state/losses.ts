import { basename, dirname, join, relative } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf, placeOf } from '../../../system/project.ts'
import type { GuardContext, Loss } from '../rule.ts'
import { gitStepsBefore, isMadeEarlier, savedBy } from './earlier-commands.ts'
import { filesAt, isGenerated, isLockFile, statsOf } from './file-kinds.ts'
import { commitsOf, lossOfCommits } from './history.ts'
import { listing } from './listing.ts'
import { displayPath, isTemporaryRoot, type Zone } from './places.ts'
import { type Change, changesIn, submodulesOf } from './status.ts'
import type { Target } from './targets.ts'
import { lossOfWork, unrecoverableFiles } from './work.ts'

export type ZonedTarget = Target & { zone: Zone }

/** The command is absent when the call is a tool's. */
export type TargetCheck = (
  targets: readonly ZonedTarget[],
  context: GuardContext,
  command?: Command,
) => Loss | Promise<Loss>

/** Safe to delete from `.git`: stale locks, hooks, and the state of a merge or rebase. */
const REPLACEABLE_IN_GIT =
  /\.lock$|^(hooks|rebase-\w+|sequencer|[A-Z_]+_(HEAD|MSG|EDITMSG)|gc\.\w+|\..*\.swp)($|\/)/

function describeTargets(targets: readonly Target[], context: GuardContext): string {
  const guess = targets.find(({ ifEmpty }) => ifEmpty)?.ifEmpty
  const paths = listing(targets.map(({ path }) => displayPath(path, context)))
  return guess ? `${paths} (if a variable in ${listing([guess])} is empty)` : paths
}

/** A `node_modules` beside a `package.json`. A global installation has no such file. */
function isReinstallable(path: string): boolean {
  return basename(path) === 'node_modules' && !!statsOf(join(dirname(path), 'package.json'))
}

export const outsideProject: TargetCheck = (targets, context, command) => {
  const lost = targets.filter(({ path, zone, affects, isJunk }) => {
    if (isJunk) return false
    if (zone === 'vital' || isTemporaryRoot(path)) {
      // A search through the project or a temporary folder is judged by what it finds there.
      const isSearchable = path === canonical(context.worktree) || isTemporaryRoot(path)
      return (
        !affects ||
        !isSearchable ||
        path === canonical(context.userHome) ||
        (isTemporaryRoot(path) && affects(join(path, 'any')))
      )
    }
    if (zone === 'checkout') return !isGenerated(path, checkoutOf(path) ?? path)
    if (zone !== 'outside' || isReinstallable(path)) return false
    return !command || statsOf(path) !== undefined || !isMadeEarlier(path, command, context)
  })
  if (lost.length === 0) return undefined
  const isWhole = lost.some(
    ({ path, affects }) => !affects && isWithin(canonical(context.worktree), path),
  )
  const which = isWhole ? 'and the whole project with it' : 'outside the project'
  return `This would destroy what is in ${describeTargets(lost, context)}, ${which}.`
}

export const repositoryHistory: TargetCheck = async (targets, context) => {
  for (const { path, zone, affects, only } of targets) {
    const top = checkoutOf(path)
    if (!top || only || zone === 'scratch' || !statsOf(path)) continue
    const gitDir = join(top, '.git')
    const isInside = isWithin(path, gitDir) && !REPLACEABLE_IN_GIT.test(relative(gitDir, path))
    const isDestroyed = affects
      ? isWithin(gitDir, path) && affects(join(gitDir, 'HEAD'))
      : path === top
    if (!isDestroyed && !(isInside && (!affects || affects(join(path, 'HEAD'))))) continue
    if (top === canonical(context.worktree))
      return `This would destroy the project's history, in ${displayPath(gitDir, context)}.`
    // A linked worktree's or a submodule's commits are kept elsewhere.
    if (!statsOf(gitDir)?.isDirectory() || isGenerated(top, canonical(context.worktree))) continue
    const commits = await commitsOf(context, top, ['--branches', '--not', '--remotes'])
    const loss = lossOfCommits(commits, `that ${displayPath(top, context)} has not pushed`)
    if (loss) return loss
  }
  return undefined
}

export const uncommittedWork: TargetCheck = async (targets, context, command) => {
  const byCheckout = new Map<string | undefined, Target[]>()
  const add = (top: string | undefined, target: Target): void => {
    const group = byCheckout.get(top) ?? []
    byCheckout.set(top, group)
    group.push(target)
  }
  for (const target of targets) {
    const stats = statsOf(target.path)
    if (!stats || stats.isSymbolicLink() || ['scratch', 'outside'].includes(target.zone)) continue
    const checkout = checkoutOf(target.path)
    if (checkout && isWithin(target.path, join(checkout, '.git'))) continue
    // A repository of dotfiles around a plain project may ignore all of it, and so protects nothing.
    const top = checkout === placeOf(target.path).worktree ? checkout : undefined
    if (target.zone === 'vital' && target.path !== canonical(context.worktree)) continue
    add(top, target)
    for (const inner of top && stats.isDirectory() ? submodulesOf(top) : []) {
      if (isWithin(inner, target.path)) add(inner, { ...target, path: inner })
    }
  }
  const lost = await Promise.all(
    [...byCheckout].map(([top, group]) =>
      top ? workAt(group, top, context, command) : unversioned(group, context),
    ),
  )
  return lossOfWork(
    lost.flat().filter((file) => !isLockFile(file)),
    context,
  )
}

async function workAt(
  targets: readonly Target[],
  top: string,
  context: GuardContext,
  command?: Command,
): Promise<string[]> {
  const saved = savedBy(command ? gitStepsBefore(command, context, top) : [])
  const pathspecs = targets.map(({ path }) => `:(literal)${relative(top, path) || '.'}`)
  const changes = (await changesIn(context, top, pathspecs)).filter(
    ({ status }) => !saved.has(status),
  )
  const byPath = new Map(targets.map((target) => [target.path, target]))
  const isAffected = (file: string, { status }: Change): boolean => {
    for (let path = file; isWithin(path, top) && path !== dirname(path); path = dirname(path)) {
      const target = byPath.get(path)
      if (target && target.only?.includes(status) !== false && target.affects?.(file) !== false)
        return true
    }
    return false
  }
  return changes.flatMap((change) =>
    unrecoverableFiles(change, top).filter((file) => isAffected(file, change)),
  )
}

/** Without git, every file that no tool made is the only copy. */
function unversioned(targets: readonly Target[], context: GuardContext): string[] {
  const top = canonical(context.worktree)
  return targets.flatMap(({ path, affects, only }) => {
    const status = only?.includes('ignored') ? 'ignored' : 'untracked'
    const files = filesAt(path).filter((file) => affects?.(file) !== false)
    return files.flatMap((file) => unrecoverableFiles({ path: file, status }, top))
  })
}
