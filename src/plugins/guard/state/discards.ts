import { basename, dirname, relative, resolve } from 'node:path'
import { wildcard } from '../../../shell/wildcard.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf } from '../../../system/project.ts'
import type { Loss } from '../rule.ts'
import { askGit } from './ask-git.ts'
import type { GitCall } from './git-call.ts'
import { isLockFile, statsOf } from './kinds.ts'
import { savedBy } from './line.ts'
import { type Change, changesIn, type Standing, submodulesOf } from './status.ts'
import { lossOfWork, workIn } from './work.ts'

export const EDITS: readonly Standing[] = ['staged', 'unstaged', 'conflicted']

/** What is lost when changes of these kinds are dropped, in the whole checkout or at some paths. */
export async function discarding(
  call: GitCall,
  standings: readonly Standing[],
  pathspecs?: readonly string[],
): Promise<Loss> {
  const isUnlisted = call.isOpenEnded || call.options.has('--pathspec-from-file')
  if (pathspecs?.length === 0 && !isUnlisted) return undefined
  const changes = await unsaved(call, standings, isUnlisted ? [] : pathspecs)
  const files = changes.flatMap((change) => workIn(change, call.top))
  // Whoever names a lock file means to have it written again.
  const lost = pathspecs?.every(isLockFile) && !isUnlisted ? [] : files
  return lossOfWork(lost, call.scene)
}

async function unsaved(
  { scene, top, cwd, before }: GitCall,
  standings: readonly Standing[],
  pathspecs?: readonly string[],
): Promise<Change[]> {
  const saved = savedBy(before)
  const changes = await changesIn(scene, top, pathspecs, cwd)
  // A reset earlier on the line turns what is staged now into unstaged changes.
  const isUnstaged = standings.includes('unstaged') && before.some(({ verb }) => verb === 'reset')
  const atRisk = isUnstaged ? [...standings, 'staged'] : standings
  return changes.filter(({ standing }) => atRisk.includes(standing) && !saved.has(standing))
}

/** `checkout` and `restore` take files from the index, or from a commit over the index too. */
export function checkingOut(call: GitCall): Promise<Loss> | undefined {
  const { options, words, cwd } = call
  if (options.has('-p', '--patch')) return undefined
  const [first = '', ...rest] = words
  const startsWithCommit =
    options.separator === undefined
      ? !call.isOpenEnded && !/[*?]|^:/.test(first) && !statsOf(resolve(cwd, first))
      : options.operands.some(({ position }) => position < (options.separator ?? 0))
  const paths = startsWithCommit ? rest : words
  const isSwitch = options.has('-b', '-B', '--orphan', '-t', '--track', '--detach')
  const isLoneUnknown = options.separator === undefined && call.isOpenEnded && words.length === 1
  if (isSwitch || isLoneUnknown || (paths.length === 0 && !call.isOpenEnded)) {
    return options.has('-f', '--force') ? discarding(call, EDITS) : undefined
  }
  return discarding(call, startsWithCommit ? ['staged', 'unstaged'] : ['unstaged'], paths)
}

export async function cleaning(call: GitCall): Promise<Loss> {
  const { options, words, top, cwd, scene } = call
  if (options.has('-n', '-i', '--interactive')) return undefined
  const standings: Standing[] = options.has('-X') ? [] : ['untracked']
  if (options.has('-x', '-X')) standings.push('ignored')
  const paths = words.length === 0 || call.isOpenEnded ? ['.'] : words
  const changes = await unsaved(call, standings, paths)
  const kept = options
    .values('-e', '--exclude')
    .map(({ value }) => wildcard(value.replace(/^!?\/?|\/$/g, '')))
  const isKept = (path: string): boolean =>
    path !== top &&
    isWithin(path, top) &&
    (kept.some((fits) => fits(basename(path)) || fits(relative(top, path))) ||
      isKept(dirname(path)))
  const files = changes.flatMap((change) => workIn(change, top)).filter((file) => !isKept(file))
  if (files.length === 0 || options.has('-d') || words.length > 0) return lossOfWork(files, scene)

  // Without -d, git does not enter a folder in which it tracks nothing.
  const listed = await askGit(scene, cwd, ['ls-files', '-z', '--others', '--directory'])
  const spared = listed.split('\0').filter((entry) => entry.endsWith('/'))
  const isSpared = (file: string): boolean =>
    spared.some((folder) => isWithin(file, canonical(resolve(cwd, folder))))
  return lossOfWork(
    files.filter((file) => !isSpared(file)),
    scene,
  )
}

/** What is lost when changes of these kinds are dropped in other checkouts. */
export async function discardingIn(
  { scene }: GitCall,
  tops: readonly string[],
  standings: readonly Standing[],
): Promise<Loss> {
  const files = await Promise.all(
    tops.map(async (top) => {
      const changes = await changesIn(scene, top)
      const atRisk = changes.filter(({ standing }) => standings.includes(standing))
      return atRisk.flatMap((change) => workIn(change, top))
    }),
  )
  return lossOfWork(files.flat(), scene)
}

/** A worktree is named by its path, or by the end of it. */
export async function worktreesNamed({
  scene,
  top,
  cwd,
  words,
  isOpenEnded,
}: GitCall): Promise<string[]> {
  const listed = await askGit(scene, top, ['worktree', 'list', '--porcelain'])
  const [, ...linked] = [...listed.matchAll(/^worktree (.+)/gm)].map(([, path = '']) => path)
  const name = words[1] ?? ''
  return linked
    .filter(
      (path) => isOpenEnded || path === canonical(resolve(cwd, name)) || path.endsWith(`/${name}`),
    )
    .filter((path) => checkoutOf(path) === path)
}

export function submodulesNamed({ top, cwd }: GitCall, names: readonly string[]): string[] {
  const isNamed = (path: string): boolean =>
    names.some((name) => isWithin(path, canonical(resolve(cwd, name))))
  return submodulesOf(top).filter((path) => names.length === 0 || isNamed(path))
}
