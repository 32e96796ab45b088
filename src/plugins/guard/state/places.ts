import { tmpdir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { isWithin } from '../../../system/paths.ts'
import { canonical, checkoutOf, placeOf } from '../../../system/project.ts'
import type { Scene } from '../rule.ts'

/**
 * `vital` is the project, the home or a folder around either. `checkout` is in another repository,
 * and `clone` in one that lies in a temporary folder.
 */
export type Zone = 'vital' | 'project' | 'scratch' | 'clone' | 'checkout' | 'outside'

const TEMPORARY = ['/tmp', '/var/tmp', '/var/folders', '/dev/shm', tmpdir()]

/** Under the home, unless absolute. Their tools fill them again. */
const CACHES = `
  .cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store .yarn/cache
  .yarn/berry/cache .local/share/pnpm/store .bun/install/cache .node-gyp .cargo/registry .cargo/git
  go/pkg .m2/repository .gradle/caches .gradle/daemon .gradle/wrapper .ivy2/cache .nuget/packages
  .composer/cache .pub-cache .cocoapods/repos .bundle/cache .hex/packages .ccache .conda/pkgs
  .terraform.d/plugin-cache .cabal/packages /var/lib/apt/lists /var/cache`
  .trim()
  .split(/\s+/)

export function zoneOf(path: string, scene: Scene): Zone {
  const home = canonical(scene.userHome)
  const worktree = canonical(scene.worktree)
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
export function shown(path: string, { userHome }: Scene): string {
  const home = canonical(userHome)
  return isWithin(path, home) ? join('~', relative(home, path)) : path
}
