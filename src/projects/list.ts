import { createHash } from 'node:crypto'
import type { Home } from '../system/home.ts'
import { isRepository } from './identify.ts'
import { openRegistry } from './index.ts'
import { inspectPath } from './inspect.ts'
import type { Location } from './registry.ts'

export interface Project {
  id: string
  /** A short name to type where a folder or a remote would fit two projects. */
  handle: string
  /** Its checkouts and folders that exist. */
  folders: string[]
  /** Where it has been, and is no more. */
  formerFolders: string[]
  remotes: string[]
}

/** Every project that Belay has seen, oldest first, and those that data is stored under. */
export function listProjects(home: Home, storedIds: readonly string[]): Project[] {
  const registry = openRegistry(home)
  const ids = [...registry.history.map(({ id }) => id), ...storedIds]
  return [...new Set(ids.map((id) => registry.resolve(id)))].map((id) => describeProject(home, id))
}

export function describeProject(home: Home, projectId: string): Project {
  const registry = openRegistry(home)
  const id = registry.resolve(projectId)
  const isOwn = (location: Location): boolean => registry.resolve(location.id) === id
  const seen = registry.history.filter(isOwn).map(({ path }) => path)
  // An id that the registry lacks still begins with the path that it was made for.
  const paths = seen.length > 0 ? [...new Set(seen)] : [id.replace(/#[\da-f-]+$/, '')]
  const folders = paths.filter((path) => {
    const location = registry.byPath.get(path)
    return location && isOwn(location) && isStillThere(location)
  })
  const remotes = registry
    .current()
    .filter(isOwn)
    .flatMap(({ remote }) => remote ?? [])
  return {
    id,
    handle: createHash('sha256').update(id).digest('hex').slice(0, 8),
    folders,
    formerFolders: paths.filter((path) => !folders.includes(path)),
    remotes: [...new Set(remotes)],
  }
}

/** What to call a project in a message: a folder of it, else its remote, else where it last was. */
export function projectLabelOf(home: Home, projectId: string): string {
  const { folders, remotes, formerFolders } = describeProject(home, projectId)
  return folders[0] ?? remotes[0] ?? `${formerFolders.at(-1)} (gone)`
}

function isStillThere(location: Location): boolean {
  const folder = inspectPath(location.path)
  if (!folder) return false
  if (!folder.checkout) return !isRepository(location)
  return folder.checkout.fingerprint === location.fingerprint
}
