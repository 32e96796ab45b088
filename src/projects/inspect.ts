import { join } from 'node:path'
import { stampOf, tryStat } from '../system/files.ts'
import { type GitOptions, runGit } from '../system/git.ts'
import { gitDirectoriesOf, type Place } from '../system/project.ts'
import { localPathOf, normaliseRemote, remoteUrlOf } from './remote.ts'

/** An event waits for this, though only for a repository that has no remote. */
const FIRST_COMMIT_TIMEOUT_MS = 750

/** What the disk says about a project's folder now. */
export interface Folder {
  path: string
  /** Milliseconds since the epoch, or 0 if the file system does not say. */
  createdAt: number
  /** Absent outside git. */
  checkout?: Checkout
}

export interface Checkout {
  gitDirectory: string
  /** Stays through a rename, and differs for a new repository that reuses the inode. */
  fingerprint: string
  createdAt: number
  remote?: string
  /** The checkout on this machine that it was cloned from. That is not counted as a remote. */
  source?: { path: string; fingerprint: string }
}

/** Undefined if the folder is gone. Takes a few `stat` calls. */
export function inspect({ project, worktree }: Place): Folder | undefined {
  const stats = tryStat(project)
  if (!stats) return undefined
  const found = findGitDirectory(worktree)
  if (!found) return { path: project, createdAt: stats.birthtimeMs }
  const checkout = { ...found, ...originOf(project, found) }
  return { path: project, createdAt: Math.min(stats.birthtimeMs, found.createdAt), checkout }
}

export function inspectPath(path: string): Folder | undefined {
  return inspect({ project: path, worktree: path })
}

function findGitDirectory(worktree: string): Checkout | undefined {
  const gitDirectory = gitDirectoriesOf(worktree).common
  // Git writes this file once, so its change time serves where no birth time is kept.
  const description = tryStat(join(gitDirectory, 'description'))
  const stats = description ?? (tryStat(join(gitDirectory, 'HEAD')) && tryStat(gitDirectory))
  if (!stats) return undefined
  const createdAt = stats.birthtimeMs || (description?.ctimeMs ?? 0)
  return { gitDirectory, createdAt, fingerprint: `${stats.ino}-${Math.floor(createdAt)}` }
}

function originOf(path: string, clone: Checkout): Pick<Checkout, 'remote' | 'source'> {
  const url = remoteUrlOf(clone.gitDirectory)
  if (!url) return {}
  const local = localPathOf(url, path)?.replace(/[/\\]\.git$/, '')
  if (!local) return { remote: normaliseRemote(url) }

  const bare = [local, `${local}.git`].find((folder) => tryStat(join(folder, 'HEAD')))
  if (bare) return { remote: bare }
  const source = findGitDirectory(local)
  // A repository that is younger than the clone has only taken the source's place.
  if (!source || source.createdAt >= clone.createdAt) return {}
  return { source: { path: local, fingerprint: source.fingerprint } }
}

/** Changes when a repository gets its first commit, whichever way it stores its branches. */
export function branchesStampOf({ gitDirectory }: Checkout): string {
  return stampOf(join(gitDirectory, 'reftable')) || stampOf(join(gitDirectory, 'refs', 'heads'))
}

/** Undefined if there is none yet, if a shallow clone lacks it, or if git does not answer soon. */
export async function findFirstCommit(
  { gitDirectory }: Checkout,
  env: GitOptions['env'],
): Promise<string | undefined> {
  if (tryStat(join(gitDirectory, 'shallow'))) return undefined
  const args = ['rev-list', '--first-parent', '--max-parents=0', 'HEAD', '--']
  const options = { env, timeoutMs: FIRST_COMMIT_TIMEOUT_MS }
  const printed = await runGit(gitDirectory, ['--git-dir=.', ...args], options).catch(() => '')
  return printed.trim() || undefined
}
