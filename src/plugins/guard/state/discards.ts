import { basename, dirname, relative, resolve } from 'node:path'
import { wildcard } from '../../../shell/wildcard.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf } from '../../../system/project.ts'
import type { Loss } from '../rule.ts'
import { askGit } from './ask-git.ts'
import { savedBy } from './earlier-commands.ts'
import { isLockFile, statsOf } from './file-kinds.ts'
import type { GitCall } from './git-call.ts'
import { type Change, changesIn, type FileStatus, submodulesOf } from './status.ts'
import { lossOfWork, unrecoverableFiles } from './work.ts'

export const EDITS: readonly FileStatus[] = ['staged', 'unstaged', 'conflicted']

/** What is lost when changes of these kinds are dropped, in the whole checkout or at some paths. */
export async function discarding(
  call: GitCall,
  statuses: readonly FileStatus[],
  pathspecs?: readonly string[],
): Promise<Loss> {
  const isUnlisted = call.hasUnknownOperands || call.options.has('--pathspec-from-file')
  if (pathspecs?.length === 0 && !isUnlisted) return undefined
  const changes = await unsaved(call, statuses, isUnlisted ? [] : pathspecs)
  const files = changes.flatMap((change) => unrecoverableFiles(change, call.top))
  // A lock file that is named outright is being regenerated on purpose.
  const lost = pathspecs?.every(isLockFile) && !isUnlisted ? [] : files
  return lossOfWork(lost, call.context)
}

async function unsaved(
  { context, top, cwd, before }: GitCall,
  statuses: readonly FileStatus[],
  pathspecs?: readonly string[],
): Promise<Change[]> {
  const saved = savedBy(before)
  const changes = await changesIn(context, top, pathspecs, cwd)
  // A reset earlier on the line turns what is staged now into unstaged changes.
  const isUnstaged = statuses.includes('unstaged') && before.some(({ verb }) => verb === 'reset')
  const atRisk = isUnstaged ? [...statuses, 'staged'] : statuses
  return changes.filter(({ status }) => atRisk.includes(status) && !saved.has(status))
}

/** `checkout` and `restore` take files from the index, or from a commit over the index too. */
export function checkingOut(call: GitCall): Promise<Loss> | undefined {
  const { options, words, cwd } = call
  if (options.has('-p', '--patch')) return undefined
  const [first = '', ...rest] = words
  const startsWithCommit =
    options.separator === undefined
      ? !call.hasUnknownOperands && !/[*?]|^:/.test(first) && !statsOf(resolve(cwd, first))
      : options.operands.some(({ position }) => position < (options.separator ?? 0))
  const paths = startsWithCommit ? rest : words
  const isSwitch = options.has('-b', '-B', '--orphan', '-t', '--track', '--detach')
  const isLoneUnknown =
    options.separator === undefined && call.hasUnknownOperands && words.length === 1
  if (isSwitch || isLoneUnknown || (paths.length === 0 && !call.hasUnknownOperands)) {
    return options.has('-f', '--force') ? discarding(call, EDITS) : undefined
  }
  return discarding(call, startsWithCommit ? ['staged', 'unstaged'] : ['unstaged'], paths)
}

export async function cleaning(call: GitCall): Promise<Loss> {
  const { options, words, top, cwd, context } = call
  if (options.has('-n', '-i', '--interactive')) return undefined
  const statuses: FileStatus[] = options.has('-X') ? [] : ['untracked']
  if (options.has('-x', '-X')) statuses.push('ignored')
  const paths = words.length === 0 || call.hasUnknownOperands ? ['.'] : words
  const changes = await unsaved(call, statuses, paths)
  const kept = options
    .values('-e', '--exclude')
    .map(({ value }) => wildcard(value.replace(/^!?\/?|\/$/g, '')))
  const isKept = (path: string): boolean =>
    path !== top &&
    isWithin(path, top) &&
    (kept.some((fits) => fits(basename(path)) || fits(relative(top, path))) ||
      isKept(dirname(path)))
  const files = changes
    .flatMap((change) => unrecoverableFiles(change, top))
    .filter((file) => !isKept(file))
  if (files.length === 0 || options.has('-d') || words.length > 0) return lossOfWork(files, context)

  // Without -d, git does not enter a folder in which it tracks nothing.
  const listed = await askGit(context, cwd, ['ls-files', '-z', '--others', '--directory'])
  const spared = listed.split('\0').filter((entry) => entry.endsWith('/'))
  const isSpared = (file: string): boolean =>
    spared.some((folder) => isWithin(file, canonical(resolve(cwd, folder))))
  return lossOfWork(
    files.filter((file) => !isSpared(file)),
    context,
  )
}

/** What is lost when changes of these kinds are dropped in other checkouts. */
export async function discardingIn(
  { context }: GitCall,
  tops: readonly string[],
  statuses: readonly FileStatus[],
): Promise<Loss> {
  const files = await Promise.all(
    tops.map(async (top) => {
      const changes = await changesIn(context, top)
      const atRisk = changes.filter(({ status }) => statuses.includes(status))
      return atRisk.flatMap((change) => unrecoverableFiles(change, top))
    }),
  )
  return lossOfWork(files.flat(), context)
}

/** A worktree is named by its path, or by the end of it. */
export async function worktreesNamed({
  context,
  top,
  cwd,
  words,
  hasUnknownOperands,
}: GitCall): Promise<string[]> {
  const listed = await askGit(context, top, ['worktree', 'list', '--porcelain'])
  const [, ...linked] = [...listed.matchAll(/^worktree (.+)/gm)].map(([, path = '']) => path)
  const name = words[1] ?? ''
  return linked
    .filter(
      (path) =>
        hasUnknownOperands || path === canonical(resolve(cwd, name)) || path.endsWith(`/${name}`),
    )
    .filter((path) => checkoutOf(path) === path)
}

export function submodulesNamed({ top, cwd }: GitCall, names: readonly string[]): string[] {
  const isNamed = (path: string): boolean =>
    names.some((name) => isWithin(path, canonical(resolve(cwd, name))))
  return submodulesOf(top).filter((path) => names.length === 0 || isNamed(path))
}
