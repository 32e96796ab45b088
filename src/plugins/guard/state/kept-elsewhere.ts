// Commits and stashes whose ids are about to go, while their changes stay.
import { join } from 'node:path'
import { askGit } from './ask-git.ts'
import { differsFromBlob } from './blobs.ts'
import { statsOf } from './disk.ts'
import type { GitCall } from './git-call.ts'

/** More commits than this are not compared one by one, nor searched for a match. */
const MOST_COMPARED = 20
const MOST_SEARCHED = '--max-count=100'
const PATCH = ['-p', '-U0', '--no-renames', '--no-textconv', '--no-ext-diff', '--no-color']
const RAW_CHANGE = /:\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)\0/g
const REMOTE_TRUNKS = ['origin/HEAD', 'origin/main', 'origin/master']

/** Whether a branch has been squashed, rebased or picked onto one that stays. */
export async function isMergedByContent(
  call: GitCall,
  branch: string,
  commits: readonly string[],
  staying: readonly string[],
): Promise<boolean> {
  const git = (...args: string[]): Promise<string> => askGit(call.context, call.top, args)
  const trunks = ['--ignore-missing', ...staying, ...REMOTE_TRUNKS]
  const tip = `refs/heads/${branch}`

  async function isOnTrunk(from: string, to: string): Promise<boolean> {
    const [file] = (await git('diff-tree', '-r', '-z', '--name-only', from, to)).split('\0')
    if (!file) return false
    const range = [...trunks, '--not', tip, '--', `:(literal)${file}`]
    const log = await git('log', ...PATCH, '--full-diff', '--format=%x00', MOST_SEARCHED, ...range)
    const change = essenceOf(await git('diff-tree', ...PATCH, from, to))
    return log.split('\0').some((patch) => essenceOf(patch) === change)
  }

  const own = await git('rev-list', '--ignore-missing', '--boundary', tip, '--not', ...trunks, '--')
  const fork = own.match(/^-(\w+)/m)?.[1]
  if (!fork) return false
  if (await isOnTrunk(fork, tip)) return true
  if (commits.length === 1 || commits.length > MOST_COMPARED) return false
  for (const id of commits) if (!(await isOnTrunk(`${id}^`, id))) return false
  return true
}

/** A patch without what depends on where it was applied. A binary file is known by its new id. */
function essenceOf(patch: string): string {
  const withBinaries = patch.replace(/^index \w+\.\.(\w+).*\nBinary /gm, '+$1\n')
  return withBinaries.match(/^(?:[-+]|diff |new mode ).*/gm)?.join('\n') ?? ''
}

/** Whether the work tree holds every file as the stash does. */
export async function isApplied({ context, top }: GitCall, stash: string): Promise<boolean> {
  const git = (...args: string[]): Promise<string> => askGit(context, top, args)
  const [, , , untracked] = (await git('rev-list', '--parents', '-1', stash)).trim().split(' ')
  const changes = await Promise.all([
    git('diff-tree', '-r', '-z', `${stash}^`, stash),
    untracked ? git('diff-tree', '-r', '-z', '--root', untracked) : '',
  ])
  const files = [...changes.join('').matchAll(RAW_CHANGE)]
  for (const [, blob = '', status, name = ''] of files) {
    const path = join(top, name)
    const isSame =
      status === 'D'
        ? !statsOf(path)
        : statsOf(path)?.isFile() && !(await differsFromBlob(path, blob, context))
    if (!isSame) return false
  }
  return files.length > 0
}
