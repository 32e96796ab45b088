import { count } from '../../../core/text.ts'
import type { Loss, Scene } from '../rule.ts'
import { askGit } from './ask-git.ts'
import type { GitCall } from './git-call.ts'
import { branchAfter, feeding, isStashing, isUnstashing } from './line.ts'
import { listing } from './listing.ts'
import { changesIn } from './status.ts'

const MOST_COMMITS = 1000

async function linesFrom(scene: Scene, top: string, args: readonly string[]): Promise<string[]> {
  return (await askGit(scene, top, args)).split('\n').filter(Boolean)
}

/** The commits that these revisions select, each as its short id and subject. */
export function commitsOf(
  scene: Scene,
  top: string,
  revisions: readonly string[],
): Promise<string[]> {
  const shape = ['--oneline', '--ignore-missing', `--max-count=${MOST_COMMITS}`]
  return linesFrom(scene, top, ['rev-list', ...shape, ...revisions, '--'])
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
  const { scene, top, before } = call
  const current = await branchAfter(before, scene, top)
  const isKept = (branch: string): boolean =>
    before.some(({ verb, options, words }) => {
      if (verb === 'merge' || verb === 'push')
        return words.includes(branch) && !options.has('-d', '--delete')
      const isCopy = verb === 'tag' || (verb === 'branch' && !options.has('-d', '-D', '--delete'))
      return isCopy && words.length > 0 && (words[1] ?? current) === branch
    })
  const leaving = branches.filter((branch) => !isKept(branch))
  if (leaving.length === 0) return undefined
  const commits = await commitsOf(scene, top, [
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
  const { scene, top, command, words, before } = call
  if (!call.isOpenEnded) return abandoning(call, words)
  const sources = feeding(command, scene)
  for (const source of sources) sources.push(...feeding(source, scene))
  if (sources.some(({ args }) => args.some((word) => word.startsWith('--merged')))) return undefined
  const all = await linesFrom(scene, top, [
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    'refs/heads',
  ])
  const current = await branchAfter(before, scene, top)
  return abandoning(
    call,
    all.filter((branch) => branch !== current),
  )
}

function stashesOf({ scene, top }: GitCall): Promise<string[]> {
  return linesFrom(scene, top, [
    'log',
    '-g',
    '--ignore-missing',
    '--format=%gd (%gs)',
    'refs/stash',
    '--',
  ])
}

export async function droppingStashes(call: GitCall): Promise<Loss> {
  const { scene, top, before, words } = call
  const [action, name = '0'] = words
  const latest = before.findLast((step) => isStashing(step) || isUnstashing(step))
  if (action === 'drop' && latest?.words[0] === 'apply') return undefined
  const stashes = await stashesOf(call)
  const position = Number(name.match(/\d+/)?.[0])
  const lost =
    action === 'clear' || call.isOpenEnded ? stashes : stashes.slice(position, position + 1)
  if (latest && isStashing(latest)) {
    const changes = await changesIn(scene, top)
    if (changes.some(({ standing }) => standing !== 'ignored'))
      lost.unshift('the changes just stashed')
  }
  return lost.length > 0 ? `This would lose stashed work: ${listing(lost)}.` : undefined
}

export async function forgettingReflog({ scene, top }: GitCall): Promise<Loss> {
  const commits = await commitsOf(scene, top, [
    '--reflog',
    '--not',
    '--branches',
    '--remotes',
    '--tags',
  ])
  return lossOfCommits(commits, 'that only the reflog can bring back')
}
