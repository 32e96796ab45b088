import { count, listing } from '../../../core/text.ts'
import { type Loss, listedLoss } from '../loss.ts'
import type { GuardContext } from '../rule.ts'
import { askGit } from './ask-git.ts'
import { branchAfter, upstreamCommands } from './earlier-commands.ts'
import type { GitCall } from './git-call.ts'
import { isApplied, isMergedByContent } from './kept-elsewhere.ts'
import { isStashing, isUnstashing } from './saved.ts'
import { statusOf } from './status.ts'
import { collect } from './time-limit.ts'

const MOST_COMMITS = 1000
const READING_VERBS = ['status', 'diff', 'log', 'show', 'add']
const STASHABLE = ['staged', 'unstaged', 'untracked']

async function linesFrom(
  context: GuardContext,
  top: string,
  args: readonly string[],
): Promise<string[]> {
  return (await askGit(context, top, args)).split('\n').filter(Boolean)
}

interface Commit {
  id: string
  subject: string
}

/** One more than `MOST_COMMITS` means that there may be others. */
async function commitsOf(
  context: GuardContext,
  top: string,
  revisions: readonly string[],
): Promise<Commit[]> {
  const shape = ['--pretty=oneline', '--ignore-missing', `--max-count=${MOST_COMMITS + 1}`]
  const lines = await linesFrom(context, top, ['rev-list', ...shape, ...revisions, '--'])
  return lines.map((line) => {
    const [id = '', ...subject] = line.split(' ')
    return { id, subject: subject.join(' ') }
  })
}

export function unpushedCommits(context: GuardContext, top: string): Promise<Commit[]> {
  return commitsOf(context, top, ['--branches', '--not', '--remotes'])
}

export function describeCommits(commits: readonly Commit[], which: string): string | undefined {
  if (commits.length === 0) return undefined
  const isComplete = commits.length <= MOST_COMMITS
  const names = commits
    .slice(0, MOST_COMMITS)
    .map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)
  const amount = `${isComplete ? '' : 'over '}${count(names.length, 'commit')}`
  return `This would lose ${amount} ${which}: ${listing(names, isComplete)}.`
}

/** The commits that nothing would hold once these branches are deleted, or moved to `target`. */
export async function abandoning(
  call: GitCall,
  branches: readonly string[],
  target?: string,
): Promise<Loss> {
  const { context, top, before } = call
  const current = await branchAfter(before, context, top)
  const isKept = (branch: string): boolean =>
    before.some(({ verb, options, words, hasSucceeded }) => {
      if (!hasSucceeded) return false
      if (verb === 'merge' || verb === 'push') {
        return words.includes(branch) && !options.has('-d', '--delete')
      }
      const isCopy = verb === 'tag' || (verb === 'branch' && !options.has('-d', '-D', '--delete'))
      return isCopy && words.length > 0 && (words[1] ?? current) === branch
    })
  const leaving = branches.filter((branch) => !isKept(branch))
  if (leaving.length === 0) return undefined
  const onlyOn = (names: readonly string[]): Promise<Commit[]> =>
    commitsOf(context, top, [
      ...names.map((branch) => `refs/heads/${branch}`),
      '--not',
      ...leaving.map((branch) => `--exclude=${branch}`),
      '--branches',
      '--remotes',
      '--tags',
      ...(target ? [target] : []),
    ])
  if ((await onlyOn(leaving)).length === 0) return undefined

  const staying = [current, 'main', 'master']
    .flatMap((name) => (name && !leaving.includes(name) ? `refs/heads/${name}` : []))
    .concat(target ?? [])
  const unmerged = await collect(context, leaving, async (branch) => {
    const ids = (await onlyOn([branch])).map(({ id }) => id)
    if (ids.length === 0) return []
    // If git cannot compare them, the commits count as lost.
    return (await isMergedByContent(call, branch, ids, staying).catch(() => false)) ? [] : [branch]
  })
  const commits = unmerged.length > 0 ? await onlyOn(unmerged) : []
  const words = describeCommits(commits, `that only ${listing(unmerged)} holds`)
  if (!words) return undefined
  return listedLoss(words, {
    branches: [{ checkout: top, names: unmerged, commits: commits.map(({ id }) => id) }],
    isComplete: commits.length <= MOST_COMMITS,
  })
}

export async function deletingBranches(call: GitCall): Promise<Loss> {
  const { context, top, command, words, before } = call
  if (!call.hasUnknownOperands) return abandoning(call, words)
  const sources = upstreamCommands(command, context)
  for (const source of sources) sources.push(...upstreamCommands(source, context))
  if (sources.some(({ args }) => args.some((word) => word.startsWith('--merged')))) return undefined
  const all = await linesFrom(context, top, [
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    'refs/heads',
  ])
  const current = await branchAfter(before, context, top)
  return abandoning(
    call,
    all.filter((branch) => branch !== current),
  )
}

async function stashesOf({ context, top }: GitCall): Promise<(Commit & { name: string })[]> {
  const log = ['log', '-g', '--ignore-missing', '--format=%H %gd %gs', 'refs/stash', '--']
  return (await linesFrom(context, top, log)).map((line) => {
    const [id = '', name = '', ...subject] = line.split(' ')
    return { id, name, subject: subject.join(' ') }
  })
}

async function hasChanges({ context, top }: GitCall): Promise<boolean> {
  const { changesAt } = await statusOf(context, top)
  for (const { status } of changesAt(top)) if (STASHABLE.includes(status)) return true
  return false
}

export async function droppingStashes(call: GitCall): Promise<Loss> {
  const { top, before, words } = call
  const [action, name = '0'] = words
  const latest = before.findLast((step) => isStashing(step) || isUnstashing(step))
  if (action === 'drop' && latest?.words[0] === 'apply' && latest.hasSucceeded) return undefined
  const stashes = await stashesOf(call)
  const position = Number(name.match(/\d+/)?.[0])
  const dropped =
    action === 'clear' || call.hasUnknownOperands ? stashes : stashes.slice(position, position + 1)
  const isTreeAsNow = before.every(({ verb }) => READING_VERBS.includes(verb))
  const lost = await collect(call.context, dropped, async (stash) =>
    isTreeAsNow && (await isApplied(call, stash.id)) ? [] : [stash],
  )
  const names = lost.map(({ name, subject }) => `${name} (${subject})`)
  if (latest && isStashing(latest) && (await hasChanges(call))) {
    names.unshift('the changes just stashed')
  }
  if (names.length === 0) return undefined
  return listedLoss(`This would lose stashed work: ${listing(names)}.`, {
    stashes: lost.map(({ id, name }) => ({ checkout: top, name, commit: id })),
    // An earlier command that adds or takes a stash changes what the numbers mean.
    isComplete: !before.some(({ verb, words }) => verb === 'stash' && words[0] !== 'list'),
  })
}

export async function forgettingReflog({ context, top }: GitCall): Promise<Loss> {
  const commits = await commitsOf(context, top, [
    '--reflog',
    '--not',
    '--branches',
    '--remotes',
    '--tags',
  ])
  return describeCommits(commits, 'that only the reflog can bring back')
}
