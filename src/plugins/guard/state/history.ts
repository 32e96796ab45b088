import { count } from '../../../core/text.ts'
import type { GuardContext, Loss } from '../rule.ts'
import { askGit } from './ask-git.ts'
import { branchAfter, isStashing, isUnstashing, upstreamCommands } from './earlier-commands.ts'
import type { GitCall } from './git-call.ts'
import { listing } from './listing.ts'
import { changesIn } from './status.ts'

const MOST_COMMITS = 1000

async function linesFrom(
  context: GuardContext,
  top: string,
  args: readonly string[],
): Promise<string[]> {
  return (await askGit(context, top, args)).split('\n').filter(Boolean)
}

/** The commits that these revisions select, each as its short id and subject. */
export function commitsOf(
  context: GuardContext,
  top: string,
  revisions: readonly string[],
): Promise<string[]> {
  const shape = ['--oneline', '--ignore-missing', `--max-count=${MOST_COMMITS}`]
  return linesFrom(context, top, ['rev-list', ...shape, ...revisions, '--'])
}

export function lossOfCommits(commits: readonly string[], which: string): Loss {
  if (commits.length === 0) return undefined
  return `This would lose ${count(commits.length, 'commit')} ${which}: ${listing(commits)}.`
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
    before.some(({ verb, options, words }) => {
      if (verb === 'merge' || verb === 'push')
        return words.includes(branch) && !options.has('-d', '--delete')
      const isCopy = verb === 'tag' || (verb === 'branch' && !options.has('-d', '-D', '--delete'))
      return isCopy && words.length > 0 && (words[1] ?? current) === branch
    })
  const leaving = branches.filter((branch) => !isKept(branch))
  if (leaving.length === 0) return undefined
  const commits = await commitsOf(context, top, [
    ...leaving.map((branch) => `refs/heads/${branch}`),
    '--not',
    ...leaving.map((branch) => `--exclude=${branch}`),
    '--branches',
    '--remotes',
    '--tags',
    ...(target ? [target] : []),
  ])
  return lossOfCommits(commits, `that only ${listing(leaving)} holds`)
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

function stashesOf({ context, top }: GitCall): Promise<string[]> {
  return linesFrom(context, top, [
    'log',
    '-g',
    '--ignore-missing',
    '--format=%gd (%gs)',
    'refs/stash',
    '--',
  ])
}

export async function droppingStashes(call: GitCall): Promise<Loss> {
  const { context, top, before, words } = call
  const [action, name = '0'] = words
  const latest = before.findLast((step) => isStashing(step) || isUnstashing(step))
  if (action === 'drop' && latest?.words[0] === 'apply') return undefined
  const stashes = await stashesOf(call)
  const position = Number(name.match(/\d+/)?.[0])
  const lost =
    action === 'clear' || call.hasUnknownOperands ? stashes : stashes.slice(position, position + 1)
  if (latest && isStashing(latest)) {
    const changes = await changesIn(context, top)
    if (changes.some(({ status }) => status !== 'ignored')) lost.unshift('the changes just stashed')
  }
  return lost.length > 0 ? `This would lose stashed work: ${listing(lost)}.` : undefined
}

export async function forgettingReflog({ context, top }: GitCall): Promise<Loss> {
  const commits = await commitsOf(context, top, [
    '--reflog',
    '--not',
    '--branches',
    '--remotes',
    '--tags',
  ])
  return lossOfCommits(commits, 'that only the reflog can bring back')
}
