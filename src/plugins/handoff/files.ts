import { join, relative } from 'node:path'
import type { SessionEntry } from '../../core/sessions.ts'
import { formerPathsOf } from '../../projects/renames.ts'
import { isWithin } from '../../system/paths.ts'
import type { BuiltinServices } from '../builtin.ts'
import { pathsChangedBy } from '../checkpoints/changed-by.ts'
import { checkpointsOf } from '../checkpoints/context.ts'
import type { Work } from './work.ts'

/** The absolute paths that the work changed, the latest first. Edits lead, since a build changes many. */
export async function changedFiles(
  services: Pick<BuiltinServices, 'home' | 'store'>,
  work: Work,
  worktree: string,
): Promise<string[]> {
  const since = (work.earlier[0] ?? work.turns[0])?.started ?? work.at
  // Checkpoints also see what a shell command changes, but they may be off.
  const seen = await pathsChangedBy(checkpointsOf(services), work, since)
  const edited = work.entries.filter(isEdit).flatMap(({ paths = [] }) => paths)
  const formerPaths = formerPathsOf(services.home, worktree)
  const paths = [...seen, ...edited].map((path) => {
    const former = formerPaths.find((folder) => isWithin(path, folder))
    return former && !isWithin(path, worktree) ? join(worktree, relative(former, path)) : path
  })
  return [...new Set(paths.reverse())]
}

function isEdit({ type, status, isLookup, command }: SessionEntry): boolean {
  return type === 'RESULT' && status !== 'failed' && !isLookup && !command
}
