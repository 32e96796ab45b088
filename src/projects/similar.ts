import { basename, dirname } from 'node:path'
import { baseEnvironment } from '../config/installation.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { openRegistry, projectIdOf } from './index.ts'
import { findFirstCommit, inspect } from './inspect.ts'
import { describeProject } from './list.ts'
import type { Location } from './registry.ts'

export interface Similar {
  id: string
  /** Follows the word "which". */
  reason: string
}

/** The other projects that this place may belong to, though Belay could not be sure enough. */
export async function findSimilarProjects(home: Home, place: Place): Promise<Similar[]> {
  const ownId = await projectIdOf(home, place)
  const folder = inspect(place)
  if (!folder) return []
  const { path, createdAt, checkout } = folder
  const firstCommit = checkout && (await findFirstCommit(checkout, baseEnvironment(home)))
  const registry = openRegistry(home)
  const here = registry.history.filter((location) => location.path === path)
  const own = here.filter(({ fingerprint }) => fingerprint === checkout?.fingerprint)
  const wasSplitOff = checkout && own.some(({ id }) => registry.resolve(id) !== ownId)
  if (wasSplitOff) return []

  function reasonFor(other: Location): string | undefined {
    if (other.remote && checkout?.remote) {
      return other.remote === checkout.remote ? 'has the same remote' : undefined
    }
    if (other.firstCommit && firstCommit) {
      return other.firstCommit === firstCommit ? 'has the same first commit' : undefined
    }
    // The rest is for a project that is known only by a path, and is no longer there.
    if (other.fingerprint || describeProject(home, other.id).folders.length > 0) return undefined
    if (other.createdAt > 0) return other.createdAt === createdAt ? 'was renamed' : undefined
    if (basename(other.path) === basename(path)) return 'had the same name'
    const isBeside = dirname(other.path) === dirname(path) && createdAt <= other.seenAt
    const hasOwnPast = here.some((location) => location.createdAt === 0)
    return isBeside && !hasOwnPast ? 'may have been renamed' : undefined
  }

  const found = new Map<string, Similar>()
  for (const other of registry.current()) {
    const id = registry.resolve(other.id)
    const reason = id !== ownId && reasonFor(other)
    if (reason) found.set(id, { id, reason })
  }
  return [...found.values()]
}
