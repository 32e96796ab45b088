import { baseEnvironment } from '../config/installation.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { type GitFacts, identify, isUpToDate } from './identify.ts'
import {
  branchesStampOf,
  type Checkout,
  type Folder,
  findFirstCommit,
  inspect,
  inspectPath,
} from './inspect.ts'
import { importPathKeys } from './path-keys.ts'
import {
  type Location,
  loadRegistry,
  type Registry,
  type RegistryEntry,
  rememberEntries,
} from './registry.ts'

/**
 * The id of the project at a place, which is registered if it is new. It never throws and never
 * waits for a lock. A known place costs a few `stat` calls. Git is started only to learn the first
 * commit of a repository that has no remote.
 */
export async function projectIdOf(home: Home, place: Place): Promise<string> {
  const folder = inspect(place)
  if (folder) await register(home, folder)
  const registry = openRegistry(home)
  return registry.resolve(registry.byPath.get(place.project)?.id ?? place.project)
}

/** The project's id, then every id that was joined into it. Stored data may be under any of them. */
export function idsOf(home: Home, projectId: string): string[] {
  return loadRegistry(home).idsOf(projectId)
}

/** Names this repository at this path. It is the path itself for the first project there. */
export function checkoutKeyOf(home: Home, place: Place): string {
  const folder = inspect(place)
  const location = folder ? locate(home, folder) : openRegistry(home).byPath.get(place.project)
  return location?.key ?? place.project
}

/** What the registry says of a folder, or would say if it were registered now without git. */
export function locate(home: Home, folder: Folder): Location {
  const registry = openRegistry(home)
  const known = isUpToDate(registry, folder) && registry.byPath.get(folder.path)
  return known || identify(registry, folder).location
}

/** The registry, which the first use fills with the paths that data is stored under. */
export function openRegistry(home: Home): Registry {
  const registry = loadRegistry(home)
  if (registry.history.length > 0) return registry
  const entries = importPathKeys(home)
  if (entries.length > 0) rememberEntries(home, entries)
  return loadRegistry(home)
}

async function register(home: Home, folder: Folder): Promise<void> {
  const { checkout } = folder
  const facts = checkout && (await askGitIfNeeded(home, checkout))
  if (!facts && isUpToDate(openRegistry(home), folder)) return

  if (checkout && !loadRegistry(home).byFingerprint.has(checkout.fingerprint)) {
    const source = checkout.source && inspectPath(checkout.source.path)
    if (source) await register(home, source)
    if (checkout.remote) refreshRemotes(home)
  }
  rememberEntries(home, [identify(loadRegistry(home), folder, facts)])
}

/** Git is asked again only when the branches have changed, as they do at the first commit. */
async function askGitIfNeeded(home: Home, checkout: Checkout): Promise<GitFacts | undefined> {
  const known = openRegistry(home).byFingerprint.get(checkout.fingerprint)
  if (checkout.remote || known?.remote || known?.firstCommit) return undefined
  const branches = branchesStampOf(checkout)
  if (branches === known?.branches) return undefined
  return { branches, firstCommit: await findFirstCommit(checkout, baseEnvironment(home)) }
}

/** A known checkout may have gained or changed its remote since an agent last worked in it. */
function refreshRemotes(home: Home): void {
  const registry = loadRegistry(home)
  const changed = [...registry.byFingerprint.values()].flatMap((location): RegistryEntry[] => {
    const checkout = inspectPath(location.path)?.checkout
    if (checkout?.fingerprint !== location.fingerprint || checkout?.remote === location.remote) {
      return []
    }
    return [{ location: { ...location, remote: checkout?.remote } }]
  })
  if (changed.length > 0) rememberEntries(home, changed)
}
