import { join } from 'node:path'
import type { Home } from '../system/home.ts'
import { canonical, type Place } from '../system/project.ts'

/** A repository's worktrees share one allowance. */
export function projectSubject({ project }: Place): string {
  return `project ${project}`
}

/** Nothing where the project's folder is the user's own, as in a session started at home. */
export function projectHooksOf(home: Home, { worktree }: Place): string | undefined {
  const folder = join(worktree, '.belay', 'hooks')
  return folder === join(canonical(home.root), 'hooks') ? undefined : folder
}
