import { tmpdir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf, placeOf } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'

/**
 * Where a path lies, which decides how deleting it is judged.
 * - `vital`: the project's root, the home folder, or a parent of either
 * - `project`: inside the project
 * - `scratch`: in a cache or a temporary folder
 * - `clone`: in a repository under a temporary folder
 * - `checkout`: in any other repository
 * - `outside`: anywhere else
 */
export type Zone = 'vital' | 'project' | 'scratch' | 'clone' | 'checkout' | 'outside'

const TEMPORARY = ['/tmp', '/var/tmp', '/var/folders', '/dev/shm', tmpdir()]

/** Caches that their tools fill again. Relative paths start at the home folder. */
const CACHES = `
  .cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store .yarn/cache
  .yarn/berry/cache .local/share/pnpm/store .bun/install/cache .node-gyp .cargo/registry .cargo/git
  go/pkg .m2/repository .gradle/caches .gradle/daemon .gradle/wrapper .ivy2/cache .nuget/packages
  .composer/cache .pub-cache .cocoapods/repos .bundle/cache .hex/packages .ccache .conda/pkgs
  .terraform.d/plugin-cache .cabal/packages /var/lib/apt/lists /var/cache`
  .trim()
  .split(/\s+/)

export function zoneOf(path: string, context: GuardContext): Zone {
  const home = canonical(context.userHome)
  const worktree = canonical(context.worktree)
  if (isWithin(worktree, path) || isWithin(home, path)) return 'vital'
  if (CACHES.some((cache) => isWithin(path, resolve(home, cache)))) return 'scratch'

  const temporary = TEMPORARY.map(canonical).find((folder) => isWithin(path, folder))
  // A session started in the home, or above it, does not make all of that its project.
  const isProject = !isWithin(home, worktree) && worktree !== temporary
  if (isProject && isWithin(path, worktree)) return 'project'

  const top = checkoutOf(dirname(path))
  if (top && top !== home && placeOf(top).project === placeOf(worktree).project) return 'project'
  if (temporary && path !== temporary && (!isWithin(path, home) || isWithin(temporary, home))) {
    return checkoutOf(path) ? 'clone' : 'scratch'
  }
  return top && top !== home ? 'checkout' : 'outside'
}

export function isTemporaryRoot(path: string): boolean {
  return TEMPORARY.map(canonical).includes(path)
}

/** A path as its owner would write it. */
export function displayPath(path: string, { userHome }: GuardContext): string {
  const home = canonical(userHome)
  return isWithin(path, home) ? join('~', relative(home, path)) : path
}
