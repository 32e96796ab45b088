import type { Folder } from './inspect.ts'
import type { Location, Registry, RegistryEntry } from './registry.ts'

export type LocationEntry = Extract<RegistryEntry, { location: Location }>

/** What only git can say about a repository. */
export type GitFacts = Pick<Location, 'firstCommit' | 'branches'>

/** Decides which project a folder belongs to, and returns the entry that would say so. */
export function identify(registry: Registry, folder: Folder, facts: GitFacts = {}): LocationEntry {
  const { path, createdAt, checkout } = folder
  const seen = { path, createdAt, seenAt: Math.max(Date.now(), createdAt) }
  const previous = registry.byPath.get(path)
  if (!checkout) {
    const kept = previous && !isRepository(previous) ? previous : undefined
    const key = kept?.key ?? newKey(registry, folder)
    return { location: { ...seen, key, id: kept?.id ?? key } }
  }

  const { fingerprint, remote, source } = checkout
  const known = registry.byFingerprint.get(fingerprint)
  const found = { ...known, ...seen, ...facts, fingerprint, remote, source: source?.fingerprint }
  const predecessor = previous && hasGrownFrom(previous, folder) ? previous : undefined
  const id = (known ?? predecessor ?? registry.findCopy(found))?.id
  const isSameProject = previous && id && registry.resolve(previous.id) === registry.resolve(id)
  const key = isSameProject ? previous.key : newKey(registry, folder)
  return { location: { ...found, key, id: id ?? key }, isNew: !known }
}

/** Whether the registry already says all that `identify` would. */
export function isUpToDate(registry: Registry, { path, createdAt, checkout }: Folder): boolean {
  const location = registry.byPath.get(path)
  if (!location) return false
  if (!checkout) return !isRepository(location) && createdAt <= location.seenAt
  const latest = registry.byFingerprint.get(checkout.fingerprint)
  return (
    location.fingerprint === checkout.fingerprint &&
    location.id === latest?.id &&
    location.remote === checkout.remote
  )
}

export function isRepository({ fingerprint, remote }: Location): boolean {
  return fingerprint !== undefined || remote !== undefined
}

/** Whether the repository is in the very folder that Belay knew only by its path. */
function hasGrownFrom(previous: Location, folder: Folder): boolean {
  return !previous.fingerprint && folder.createdAt <= previous.seenAt
}

/** The first project at a path is named by the path alone. Two processes make the same key. */
function newKey(registry: Registry, { path, createdAt, checkout }: Folder): string {
  if (!registry.byPath.has(path)) return path
  return `${path}#${checkout?.fingerprint ?? Math.floor(createdAt)}`
}
