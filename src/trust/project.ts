import { join } from 'node:path'
import { checkoutKeyOf } from '../projects/index.ts'
import type { Home } from '../system/home.ts'
import { canonical, type Place } from '../system/project.ts'

/** A checkout's worktrees share its allowance. A clone, or another repository at its path, does not. */
export function projectAllowanceKey(home: Home, place: Place): string {
  return `project ${checkoutKeyOf(home, place)}`
}

/** Undefined if that is the user's own hooks folder, as in a session started in the home folder. */
export function projectHooksOf(home: Home, { worktree }: Place): string | undefined {
  const folder = join(worktree, '.belay', 'hooks')
  return folder === join(canonical(home.root), 'hooks') ? undefined : folder
}
