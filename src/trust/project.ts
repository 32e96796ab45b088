import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { canonical, type Place } from '../system/project.ts'

/** A repository's worktrees share one allowance. */
export function projectAllowanceKey({ project }: Place): string {
  return `project ${project}`
}

/** Undefined if that is the user's own hooks folder, as in a session started in the home folder. */
export function projectHooksOf(home: Home, { worktree }: Place): string | undefined {
  const folder = join(worktree, '.belay', 'hooks')
  return folder === join(canonical(home.root), 'hooks') ? undefined : folder
}
