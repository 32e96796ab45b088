import { basename, dirname, join, relative } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf } from '../../../system/project.ts'
import type { Loss, Scene } from '../rule.ts'
import { commitsOf, lossOfCommits } from './history.ts'
import { filesAt, isGenerated, isLockFile, statsOf } from './kinds.ts'
import { gitStepsBefore, isMadeEarlier, savedBy } from './line.ts'
import { listing } from './listing.ts'
import { isTemporaryRoot, shown, type Zone } from './places.ts'
import { type Change, changesIn, submodulesOf } from './status.ts'
import type { Target } from './targets.ts'
import { lossOfWork, workIn } from './work.ts'

export type Placed = Target & { zone: Zone }

/** The command is absent when the call is a tool's. */
export type Look = (
  targets: readonly Placed[],
  scene: Scene,
  command?: Command,
) => Loss | Promise<Loss>

/** What may go from `.git`: stale locks, hooks, and the notes of an operation under way. */
const REPLACEABLE_IN_GIT =
  /\.lock$|^(hooks|rebase-\w+|sequencer|[A-Z_]+_(HEAD|MSG|EDITMSG)|gc\.\w+|\..*\.swp)($|\/)/

function described(targets: readonly Target[], scene: Scene): string {
  const guess = targets.find(({ ifEmpty }) => ifEmpty)?.ifEmpty
  const paths = listing(targets.map(({ path }) => shown(path, scene)))
  return guess ? `${paths} (if a variable in ${listing([guess])} is empty)` : paths
}

/** Packages beside the manifest that brings them back. A global installation has none. */
function isReinstallable(path: string): boolean {
  return basename(path) === 'node_modules' && !!statsOf(join(dirname(path), 'package.json'))
}

export const outsideProject: Look = (targets, scene, command) => {
  const lost = targets.filter(({ path, zone, takes, isLitter }) => {
    if (isLitter) return false
    if (zone === 'vital' || isTemporaryRoot(path)) {
      // A search through the project or a temporary folder is judged by what it finds there.
      const isSearchable = path === canonical(scene.worktree) || isTemporaryRoot(path)
      return (
        !takes ||
        !isSearchable ||
        path === canonical(scene.userHome) ||
        (isTemporaryRoot(path) && takes(join(path, 'any')))
      )
    }
    if (zone === 'checkout') return !isGenerated(path, checkoutOf(path) ?? path)
    if (zone !== 'outside' || isReinstallable(path)) return false
    return !command || statsOf(path) !== undefined || !isMadeEarlier(path, command, scene)
  })
  if (lost.length === 0) return undefined
  const isWhole = lost.some(
    ({ path, takes }) => !takes && isWithin(canonical(scene.worktree), path),
  )
  const which = isWhole ? 'and the whole project with it' : 'outside the project'
  return `This would destroy what is in ${described(lost, scene)}, ${which}.`
}

export const repositoryHistory: Look = async (targets, scene) => {
  for (const { path, zone, takes, only } of targets) {
    const top = checkoutOf(path)
    if (!top || only || zone === 'scratch' || !statsOf(path)) continue
    const store = join(top, '.git')
    const isInside = isWithin(path, store) && !REPLACEABLE_IN_GIT.test(relative(store, path))
    const goes = takes ? isWithin(store, path) && takes(join(store, 'HEAD')) : path === top
    if (!goes && !(isInside && (!takes || takes(join(path, 'HEAD'))))) continue
    if (top === canonical(scene.worktree))
      return `This would destroy the project's history, in ${shown(store, scene)}.`
    // A linked worktree's or a submodule's commits are kept elsewhere.
    if (!statsOf(store)?.isDirectory() || isGenerated(top, canonical(scene.worktree))) continue
    const commits = await commitsOf(scene, top, ['--branches', '--not', '--remotes'])
    const loss = lossOfCommits(commits, `that ${shown(top, scene)} has not pushed`)
    if (loss) return loss
  }
  return undefined
}

export const uncommittedWork: Look = async (targets, scene, command) => {
  const byCheckout = new Map<string | undefined, Target[]>()
  const add = (top: string | undefined, target: Target): void => {
    const group = byCheckout.get(top) ?? []
    byCheckout.set(top, group)
    group.push(target)
  }
  for (const target of targets) {
    const stats = statsOf(target.path)
    if (!stats || stats.isSymbolicLink() || ['scratch', 'outside'].includes(target.zone)) continue
    const top = checkoutOf(target.path)
    if (top && isWithin(target.path, join(top, '.git'))) continue
    if (target.zone === 'vital' && target.path !== canonical(scene.worktree)) continue
    add(top, target)
    for (const inner of top && stats.isDirectory() ? submodulesOf(top) : []) {
      if (isWithin(inner, target.path)) add(inner, { ...target, path: inner })
    }
  }
  const lost = await Promise.all(
    [...byCheckout].map(([top, group]) =>
      top ? workAt(group, top, scene, command) : unversioned(group, scene),
    ),
  )
  return lossOfWork(
    lost.flat().filter((file) => !isLockFile(file)),
    scene,
  )
}

async function workAt(
  targets: readonly Target[],
  top: string,
  scene: Scene,
  command?: Command,
): Promise<string[]> {
  const saved = savedBy(command ? gitStepsBefore(command, scene, top) : [])
  const pathspecs = targets.map(({ path }) => `:(literal)${relative(top, path) || '.'}`)
  const changes = (await changesIn(scene, top, pathspecs)).filter(
    ({ standing }) => !saved.has(standing),
  )
  const byPath = new Map(targets.map((target) => [target.path, target]))
  const isTaken = (file: string, { standing }: Change): boolean => {
    for (let path = file; isWithin(path, top) && path !== dirname(path); path = dirname(path)) {
      const target = byPath.get(path)
      if (target && target.only?.includes(standing) !== false && target.takes?.(file) !== false)
        return true
    }
    return false
  }
  return changes.flatMap((change) => workIn(change, top).filter((file) => isTaken(file, change)))
}

/** Without git, every file that no tool made is the only copy. */
function unversioned(targets: readonly Target[], scene: Scene): string[] {
  const top = canonical(scene.worktree)
  return targets.flatMap(({ path, takes, only }) => {
    const standing = only?.includes('ignored') ? 'ignored' : 'untracked'
    const files = filesAt(path).filter((file) => takes?.(file) !== false)
    return files.flatMap((file) => workIn({ path: file, standing }, top))
  })
}
