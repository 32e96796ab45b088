import { basename, dirname, join, relative } from 'node:path'
import { listing } from '../../../core/text.ts'
import { isOutputFolder, isToolFolder } from '../../../system/generated.ts'
import { isWithin } from '../../../system/paths.ts'
import { gitDirectoriesOf } from '../../../system/project.ts'
import { type Loss, listedLoss, Unchecked } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { settingsOf } from './ask-git.ts'
import { differsFromBlob } from './blobs.ts'
import { statsOf, walk } from './disk.ts'
import { isDisposablePath } from './disposable.ts'
import { isGenerated, isInOutput, isIrreplaceable, isLockFile } from './file-kinds.ts'
import { unpushedCommits } from './history.ts'
import { isIgnoredWork } from './ignored-data.ts'
import { type Change, FILE_STATUSES, statusOf } from './status.ts'
import type { Target } from './targets.ts'
import { pause } from './time-limit.ts'

/** The call is stopped either way, so the search for more ends here. */
export const MOST_LISTED = 10_000

type Paths = AsyncGenerator<string>

/** What a target holds that git could not bring back and no tool could make again. */
export async function* workAt(target: Target, top: string, context: GuardContext): Paths {
  const { changesAt, trackedFolders } = await statusOf(context, top)
  const { only = FILE_STATUSES, affects } = target
  for (const change of changesAt(target.path)) {
    const { path, status } = change
    await pause(context, target.path)
    if (status === 'unreadable') {
      const isAtRisk = only.includes('untracked') && !isGenerated(path, top, trackedFolders)
      if (isAtRisk && affects?.(path) !== false) throw new Unchecked(`git could not read ${path}`)
    } else if (status === 'ignored' && only.includes(status)) {
      const isWork = (file: string): boolean => isIgnoredWork(file, path, top, context)
      const start = isWithin(path, target.path) ? path : target.path
      yield* unversionedAt({ ...target, path: start }, dirname(path), isWork, context)
    } else if (only.includes(status) && affects?.(path) !== false) {
      const isLost =
        status === 'untracked'
          ? isOnlyCopy(path, top, trackedFolders)
          : await isEdited(change, top, context)
      if (isLost) yield path
    }
  }
}

/** Without git, every file that no tool made is the only copy. */
export function workWithoutGit(target: Target, top: string, context: GuardContext): Paths {
  const base = statsOf(target.path)?.isDirectory() ? dirname(target.path) : target.path
  const isLost = (file: string): boolean => {
    if (isInOutput(file, base)) return false
    return target.only?.includes('ignored')
      ? isIrreplaceable(file) && !isGenerated(file, top)
      : isOnlyCopy(file, top)
  }
  return unversionedAt(target, base, isLost, context)
}

function isOnlyCopy(path: string, top: string, trackedFolders?: ReadonlySet<string>): boolean {
  if (isGenerated(path, top, trackedFolders) || isLockFile(path)) return false
  const stats = statsOf(path)
  return stats !== undefined && (stats.isDirectory() || (stats.isFile() && stats.size > 0))
}

async function isEdited(change: Change, top: string, context: GuardContext): Promise<boolean> {
  const { path, status, blob } = change
  if (blob === undefined || status === 'staged') return true
  if (status !== 'unstaged') return differsFromBlob(path, blob, context)
  // With its filter off, git takes an LFS file that it has to read again for an edited one.
  const settings = await settingsOf(context, top)
  const usesLfs = settings.has('filter.lfs.clean') || settings.has('filter.lfs.process')
  return !usesLfs || !statsOf(path)?.isFile() || differsFromBlob(path, blob, context)
}

/**
 * The files that count as lost in a place that git does not list, and the work in repositories
 * there. Below `base`, edits in a repository inside build output do not count.
 */
async function* unversionedAt(
  target: Target,
  base: string,
  counts: (file: string) => boolean,
  context: GuardContext,
): Paths {
  const { path: start, affects } = target
  const isLost = (file: string): boolean => affects?.(file) !== false && counts(file)
  const stats = statsOf(start)
  if (stats?.isFile() && isLost(start)) yield start
  if (!stats?.isDirectory() || isToolFolder(start)) return
  if (isRepository(start)) return yield* repositoryAt(target, base, context)
  if (affects && isOutputFolder(start)) return

  const repositories: string[] = []
  const enters = (folder: string): boolean => {
    if (isToolFolder(folder) || (affects && isOutputFolder(folder))) return false
    if (!isRepository(folder)) return true
    repositories.push(folder)
    return false
  }
  // Containers leave folders that only they can read, and a search for some files passes them by.
  const skipsDenied = affects !== undefined || isOutputFolder(start)
  for await (const { path, entry } of walk(start, context, { enters, skipsDenied })) {
    if (entry.isFile() && isLost(path)) yield path
  }
  for (const path of repositories) yield* repositoryAt({ path, affects }, base, context)
}

function isRepository(folder: string): boolean {
  if (!statsOf(join(folder, '.git'))) return false
  return statsOf(join(gitDirectoriesOf(folder).own, 'HEAD')) !== undefined
}

/** Its `.git` folder stands for commits that it has not pushed. Builds patch their own clones. */
async function* repositoryAt(
  { path, affects }: Target,
  base: string,
  context: GuardContext,
): Paths {
  const gitDir = join(path, '.git')
  const losesHistory = statsOf(gitDir)?.isDirectory() && affects?.(join(gitDir, 'HEAD')) !== false
  if (losesHistory && (await unpushedCommits(context, path)).length > 0) yield gitDir
  if (!isInOutput(gitDir, base)) yield* workAt({ path, affects }, path, context)
}

export async function lossOfWork(
  sources: Iterable<Paths>,
  context: GuardContext,
  counts: (path: string) => boolean = () => true,
): Promise<Loss> {
  const found = new Set<string>()
  for (const source of sources) {
    for await (const path of source) {
      if (counts(path) && !isDisposablePath(path, context)) found.add(path)
      if (found.size > MOST_LISTED) break
    }
    if (found.size > MOST_LISTED) break
  }
  if (found.size === 0) return undefined

  const isComplete = found.size <= MOST_LISTED
  const paths = [...found].slice(0, MOST_LISTED)
  const named = (some: string[]): string =>
    listing(
      some.map((path) => relative(context.worktree, path)),
      isComplete,
    )
  const histories = paths.filter((path) => basename(path) === '.git')
  const files = paths.filter((path) => basename(path) !== '.git')
  const parts = [
    ...(histories.length > 0 ? [`commits that are not pushed, in ${named(histories)}`] : []),
    ...(files.length > 0 ? [`work that no commit holds, in ${named(files)}`] : []),
  ]
  return listedLoss(`This would lose ${parts.join(', and ')}.`, { paths, isComplete })
}
