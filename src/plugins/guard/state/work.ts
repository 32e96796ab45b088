import { relative } from 'node:path'
import type { GuardContext, Loss } from '../rule.ts'
import { filesAt, isGenerated, isIrreplaceable, isLockFile, statsOf } from './file-kinds.ts'
import { listing } from './listing.ts'
import type { Change } from './status.ts'

/** The files of a change that no tool could generate again. */
export function unrecoverableFiles({ path, status }: Change, top: string): string[] {
  if (status === 'ignored') {
    return filesAt(path).filter((file) => isIrreplaceable(file) && !isGenerated(file, top))
  }
  if (status !== 'untracked') return [path]
  const stats = statsOf(path)
  const hasContent = stats?.isDirectory() || (stats?.isFile() && stats.size > 0)
  return hasContent && !isGenerated(path, top) && !isLockFile(path) ? [path] : []
}

export function lossOfWork(files: readonly string[], { worktree }: GuardContext): Loss {
  if (files.length === 0) return undefined
  const names = files.map((file) => relative(worktree, file))
  return `This would lose work that no commit holds, in ${listing(names)}.`
}
