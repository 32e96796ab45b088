import { basename, dirname, join, relative } from 'node:path'
import { wildcard } from '../../../shell/wildcard.ts'
import { isWithin, pathFrom, toPosix } from '../../../system/paths.ts'
import { canonical, checkoutOf, gitDirectoriesOf, isWithinAny } from '../../../system/project.ts'
import type { Loss } from '../loss.ts'
import { askGit, settingsOf } from './ask-git.ts'
import { savedByCopies } from './copies.ts'
import { statsOf } from './disk.ts'
import { isEarlier } from './earlier-commands.ts'
import { isLockFile } from './file-kinds.ts'
import type { GitCall } from './git-call.ts'
import { targetsOfPathspecs } from './pathspecs.ts'
import { checkoutAt } from './places.ts'
import { savedBy } from './saved.ts'
import { type FileStatus, submodulesOf } from './status.ts'
import { lossOfWork, workAt } from './work.ts'

export const UNSTAGED: readonly FileStatus[] = ['unstaged', 'assume-unchanged']
export const EDITS: readonly FileStatus[] = ['staged', ...UNSTAGED, 'conflicted']

/** What git keeps in its folder while each of these is under way. */
const UNDER_WAY = new Map([
  ['merge', ['MERGE_HEAD']],
  ['cherry-pick', ['CHERRY_PICK_HEAD']],
  ['revert', ['REVERT_HEAD']],
  ['rebase', ['rebase-merge', 'rebase-apply']],
  ['am', ['rebase-apply']],
])

const RECURSING_VERBS = ['reset', 'checkout', 'switch', 'restore', 'read-tree']
const RECURSE_ON_THE_LINE = /'submodule\.recurse(?:=([^']*))?'/i
const FALSE = /^(false|no|off|0|)$/i

/** What is lost when changes of these kinds are dropped, in the whole checkout or at some paths. */
export async function discarding(
  call: GitCall,
  statuses: readonly FileStatus[],
  pathspecs?: readonly string[],
): Promise<Loss> {
  const { context, cwd, top } = call
  const isUnlisted = call.hasUnknownOperands || call.options.has('--pathspec-from-file')
  // A lock file that is named outright is being regenerated on purpose.
  if (pathspecs?.every(isLockFile) && !isUnlisted) return undefined
  const targets = targetsOfPathspecs(isUnlisted ? [] : (pathspecs ?? []), cwd, top)
  const submodules = await submodulesEntered(call)
  const work = targets.flatMap((target) => [
    workAt({ ...target, only: unsaved(call, statuses, target.path) }, top, context),
    ...submodules
      .filter((path) => isWithin(path, target.path))
      .map((path) => workAt({ ...target, path, only: EDITS }, path, context)),
  ])
  const isSaved = savedByCopies(call.command, context, () => false)
  return lossOfWork(work, context, (file) => !isSaved(file))
}

/** Whether the line aborts a merge or the like that is under way, and so takes back what it staged. */
function isAborted({ before, top }: GitCall): boolean {
  return before.some(({ verb, options }) => {
    const markers = options.has('--abort') ? (UNDER_WAY.get(verb) ?? []) : []
    return markers.some((name) => statsOf(join(gitDirectoriesOf(top).own, name)))
  })
}

function unsaved(call: GitCall, statuses: readonly FileStatus[], path: string): FileStatus[] {
  const { before } = call
  const saved = savedBy(before, path)
  if (isAborted(call)) saved.add('conflicted').add('staged')
  // A reset earlier on the line turns what is staged now into unstaged changes.
  const isUnstaged = statuses.includes('unstaged') && before.some(({ verb }) => verb === 'reset')
  const atRisk: readonly FileStatus[] = isUnstaged ? [...statuses, 'staged'] : statuses
  return atRisk.filter((status) => !saved.has(status))
}

/** The submodules whose files the command resets along with the checkout's own. */
async function submodulesEntered(call: GitCall): Promise<string[]> {
  const { verb, options, command, context, top } = call
  if (!RECURSING_VERBS.includes(verb) || options.has('--no-recurse-submodules')) return []
  const submodules = submodulesOf(context, top)
  if (submodules.length === 0 || options.has('--recurse-submodules')) return submodules
  const given = RECURSE_ON_THE_LINE.exec(command.env.GIT_CONFIG_PARAMETERS ?? '')
  const settings = await settingsOf(context, top)
  const setting = given ? (given[1] ?? 'true') : settings.get('submodule.recurse')
  return FALSE.test(setting ?? '') ? [] : submodules
}

/** `checkout` and `restore` take files from the index, or from a commit over the index too. */
export function checkingOut(call: GitCall): Promise<Loss> | undefined {
  const { options, words, cwd } = call
  if (options.has('-p', '--patch')) return undefined
  const [first = '', ...rest] = words
  const startsWithCommit =
    options.separator === undefined
      ? !call.hasUnknownOperands && !/[*?]|^:/.test(first) && !statsOf(pathFrom(cwd, first))
      : options.operands.some(({ position }) => position < (options.separator ?? 0))
  const paths = startsWithCommit ? rest : words
  const isSwitch = options.has('-b', '-B', '--orphan', '-t', '--track', '--detach')
  const isLoneUnknown =
    options.separator === undefined && call.hasUnknownOperands && words.length === 1
  if (isSwitch || isLoneUnknown || (paths.length === 0 && !call.hasUnknownOperands)) {
    return options.has('-f', '--force') ? discarding(call, EDITS) : undefined
  }
  return discarding(call, startsWithCommit ? ['staged', ...UNSTAGED] : UNSTAGED, paths)
}

export async function cleaning(call: GitCall): Promise<Loss> {
  const { options, words, top, cwd, context } = call
  if (options.has('-n', '-i', '--interactive')) return undefined
  const statuses: FileStatus[] = options.has('-X') ? [] : ['untracked']
  if (options.has('-x', '-X') || losesIgnoreRules(call)) statuses.push('ignored')
  const paths = words.length === 0 || call.hasUnknownOperands ? ['.'] : words
  const kept = options
    .values('-e', '--exclude')
    .map(({ value }) => wildcard(value.replace(/^!?\/?|\/$/g, '')))
  const isKept = (path: string): boolean =>
    path !== top &&
    isWithin(path, top) &&
    (kept.some((fits) => fits(basename(path)) || fits(toPosix(relative(top, path)))) ||
      isKept(dirname(path)))
  const spared = options.has('-d') || words.length > 0 ? undefined : await untrackedFolders(call)
  const isSpared = (file: string): boolean => spared !== undefined && isWithinAny(file, spared)
  // Git leaves another repository alone unless it is forced twice.
  const forces = call.command.args.join(' ').match(/(?<= -[a-z]*)f|--force/gi) ?? []
  const isRemoved = (file: string): boolean =>
    !isKept(file) && !isSpared(file) && (forces.length > 1 || checkoutAt(file, context) === top)
  const work = targetsOfPathspecs(paths, cwd, top).map((target) =>
    workAt({ ...target, only: unsaved(call, statuses, target.path) }, top, context),
  )
  const isSaved = savedByCopies(call.command, context, (copy) => isWithin(copy, top))
  return lossOfWork(work, context, (file) => isRemoved(file) && !isSaved(file))
}

/** Whether the line first removes or empties a `.gitignore`, so that git no longer spares its files. */
function losesIgnoreRules({ command, context, before }: GitCall): boolean {
  const isRules = (word: string): boolean => basename(word) === '.gitignore'
  const isByGit = before.some(({ verb, options, words }) => {
    if (verb === 'switch') return options.has('--orphan')
    if ((verb !== 'rm' && verb !== 'mv') || options.has('--cached', '-n')) return false
    return words.some((word) => isRules(word) || /^(\.\/?|\*|:\/)$/.test(word))
  })
  return (
    isByGit ||
    context.commands.some((each) => {
      const removed = ['rm', 'unlink', 'mv', 'truncate'].includes(each.program) ? each.args : []
      return [...removed, ...each.truncates].some(isRules) && isEarlier(each, command, context)
    })
  )
}

/** Without `-d`, `git clean` does not enter a folder in which git tracks nothing. */
async function untrackedFolders({ context, cwd }: GitCall): Promise<Set<string>> {
  const listed = await askGit(context, cwd, ['ls-files', '-z', '--others', '--directory'])
  const folders = listed.split('\0').filter((entry) => entry.endsWith('/'))
  const base = canonical(cwd)
  return new Set(folders.map((folder) => pathFrom(base, folder)))
}

/** What is lost when changes of these kinds are dropped in other checkouts. */
export function discardingIn(
  { context }: GitCall,
  tops: readonly string[],
  statuses: readonly FileStatus[],
): Promise<Loss> {
  const work = tops.map((top) => workAt({ path: top, only: statuses }, top, context))
  return lossOfWork(work, context)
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
  const isNamed = (path: string): boolean =>
    path === canonical(pathFrom(cwd, name)) || toPosix(path).endsWith(`/${name}`)
  return linked
    .map((path) => canonical(pathFrom(top, path)))
    .filter((path) => hasUnknownOperands || isNamed(path))
    .filter((path) => checkoutOf(path) === path)
}

export function submodulesNamed(
  { context, top, cwd }: GitCall,
  names: readonly string[],
): string[] {
  const isNamed = (path: string): boolean =>
    names.some((name) => isWithin(path, canonical(pathFrom(cwd, name))))
  return submodulesOf(context, top).filter((path) => names.length === 0 || isNamed(path))
}
