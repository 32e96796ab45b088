import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { isSamePath, isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf, placeOf } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { perCall } from './per-call.ts'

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

/** The real paths of the folders that a path is measured against. */
export const landmarksOf = perCall(({ userHome, worktree, env }) => {
  const home = canonical(userHome)
  const given = env.TMPDIR && isAbsolute(env.TMPDIR) ? [canonical(env.TMPDIR)] : []
  const temporaries = [
    ...TEMPORARY.map(canonical),
    ...given.filter((path) => !isWithin(home, path)),
  ]
  const caches = CACHES.map((cache) => resolve(home, cache))
  return { home, worktree: canonical(worktree), temporaries, caches }
})

export const checkoutOfFolder = perCall((_, folder: string) => checkoutOf(folder))
export const placeOfFolder = perCall((_, folder: string) => placeOf(folder))

/** The top of the checkout that holds a real path, or is that path. */
export function checkoutAt(path: string, context: GuardContext): string | undefined {
  return existsSync(join(path, '.git')) ? path : checkoutOfFolder(context, dirname(path))
}

export function zoneOf(path: string, context: GuardContext): Zone {
  const { home, worktree, temporaries, caches } = landmarksOf(context)
  if (isWithin(worktree, path) || isWithin(home, path)) return 'vital'
  if (caches.some((cache) => isWithin(path, cache))) return 'scratch'

  const temporary = temporaries.findLast((folder) => isWithin(path, folder))
  // A session started in the home, or above it, does not make all of that its project.
  const isProject = !isWithin(home, worktree) && worktree !== temporary
  if (isProject && isWithin(path, worktree)) return 'project'

  const top = checkoutOfFolder(context, dirname(path))
  const projectOf = (folder: string): string => placeOfFolder(context, folder).project
  if (top && top !== home && projectOf(top) === projectOf(worktree)) return 'project'
  if (temporary && path !== temporary && (!isWithin(path, home) || isWithin(temporary, home))) {
    return checkoutAt(path, context) ? 'clone' : 'scratch'
  }
  return top && top !== home ? 'checkout' : 'outside'
}

export function isTemporaryRoot(path: string, context: GuardContext): boolean {
  return landmarksOf(context).temporaries.some((folder) => isSamePath(folder, path))
}

/** A path as its owner would write it. */
export function displayPath(path: string, context: GuardContext): string {
  const { home } = landmarksOf(context)
  return isWithin(path, home) ? join('~', relative(home, path)) : path
}
