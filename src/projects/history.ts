import type { Home } from '../system/home.ts'
import { isWithin } from '../system/paths.ts'
import { checkoutOf, type Place } from '../system/project.ts'
import { openRegistry, projectIdOf } from './index.ts'
import { inspect } from './inspect.ts'
import { type Location, rememberEntries } from './registry.ts'

export interface PastProject {
  id: string
  /** The folder went before Belay saw it, so it may have been a worktree of any project. */
  isGuess: boolean
}

/** The project that was at a place at some time, such as when a transcript was written. */
export async function findPastProject(
  home: Home,
  place: Place,
  time: number,
): Promise<PastProject> {
  const { project: path } = place
  const currentId = inspect(place) && (await projectIdOf(home, place))
  const registry = openRegistry(home)
  const existed = registry.history.filter(({ createdAt }) => Math.floor(createdAt) <= time)
  const atPath = existed.findLast((location) => location.path === path)
  if (currentId) return { id: registry.resolve(atPath?.id ?? currentId), isGuess: false }

  const wasAround = (location: Location): boolean =>
    location.fingerprint !== undefined &&
    isWithin(path, location.path) &&
    checkoutOf(location.path) !== location.path
  const location = atPath ?? existed.findLast(wasAround)
  if (location) return { id: registry.resolve(location.id), isGuess: location.createdAt === 0 }

  // Registered, so that the next project at this path inherits nothing.
  if (!registry.byPath.has(path)) {
    rememberEntries(home, [{ location: { path, id: path, key: path, createdAt: 0, seenAt: time } }])
  }
  return { id: await projectIdOf(home, place), isGuess: true }
}
