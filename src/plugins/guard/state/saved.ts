// What the git commands earlier on a line have put in a stash, a commit or a patch.
import { isWithinAny } from '../../../system/project.ts'
import type { EarlierStep, GitStep } from './earlier-commands.ts'
import { type FileStatus, TRACKED } from './status.ts'

const ADDS_LESS = '-n -N --intent-to-add -p --patch -i --interactive -e --edit'.split(' ')
const EXCLUSION = /^:[!^(]/

export function isStashing({ verb, words: [action = 'push'] }: GitStep): boolean {
  return verb === 'stash' && ['push', 'save'].includes(action)
}

export function isUnstashing({ verb, words: [action = ''] }: GitStep): boolean {
  return verb === 'stash' && ['pop', 'apply'].includes(action)
}

/** The kinds of change at and below `path` that these steps are sure to have saved. */
export function savedBy(steps: readonly EarlierStep[], path: string): Set<FileStatus> {
  let saved: FileStatus[] = []
  const added: FileStatus[] = ['staged']
  for (const step of steps) {
    const { verb, options, words } = step
    if (isUnstashing(step)) saved = []
    if (!step.hasSucceeded) continue
    if (isStashing(step) && (words.length < 2 || words[0] === 'save')) {
      saved.push(...(options.has('--staged', '-S', '-p', '--patch') ? [] : TRACKED))
      if (options.has('-u', '--include-untracked', '-a', '--all')) saved.push('untracked')
      if (options.has('-a', '--all')) saved.push('ignored')
    }
    if (verb === 'diff' && step.isWritten) saved.push(...savedByPatch(step))
    if (verb === 'add' && addsAllOf(path, step)) {
      added.push('unstaged')
      if (!options.has('-u', '--update')) added.push('untracked')
    }
    if (verb === 'commit' && words.length === 0) {
      saved.push(...added, ...(options.has('-a', '--all') ? TRACKED : []))
    }
  }
  return new Set(saved)
}

function addsAllOf(path: string, { options, words, paths }: EarlierStep): boolean {
  if (options.has(...ADDS_LESS) || words.some((word) => EXCLUSION.test(word))) return false
  if (words.length === 0) return options.has('-A', '--all', '-u', '--update')
  return words.includes(':/') || isWithinAny(path, paths)
}

function savedByPatch({ options, words }: GitStep): readonly FileStatus[] {
  if (options.has('--stat', '--numstat', '--name-only', '--name-status', '--quiet')) return []
  if (options.has('--cached', '--staged')) return words.length === 0 ? ['staged'] : []
  if (words.length === 0) return ['unstaged']
  return words.join() === 'HEAD' ? TRACKED : []
}
