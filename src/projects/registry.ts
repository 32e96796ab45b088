import { appendFileSync } from 'node:fs'
import * as v from 'valibot'
import { makePrivateDirectory, PRIVATE_FILE, readText } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { watched } from '../system/watched.ts'

const text = v.optional(v.string())

/** What was at a path when Belay last looked, and the project that it belongs to. */
const LOCATION = v.object({
  path: v.string(),
  id: v.string(),
  /** Names this repository at this path, for what must not follow it elsewhere. */
  key: v.string(),
  createdAt: v.number(),
  seenAt: v.number(),
  /** The rest is absent for a folder that is not known to be a repository. */
  fingerprint: text,
  remote: text,
  firstCommit: text,
  /** The fingerprint of the local checkout that it was cloned from. */
  source: text,
  /** The state of its branches when git last could not name a first commit. */
  branches: text,
})

/**
 * A line of the registry. A location that `isNew` is joined to an earlier copy of its repository as
 * the file is read, so two processes that register two clones at once agree without a lock.
 */
const ENTRY = v.union([
  v.object({ location: LOCATION, isNew: v.optional(v.boolean()) }),
  v.object({ join: v.string(), into: v.string() }),
])
const LINE = v.pipe(v.string(), v.parseJson(), ENTRY)

export type Location = v.InferOutput<typeof LOCATION>
export type RegistryEntry = v.InferOutput<typeof ENTRY>

/** Which folder belongs to which project. Later entries replace earlier ones. */
export class Registry {
  /** Every location that was ever noted, oldest first. */
  readonly history: Location[] = []
  readonly byPath = new Map<string, Location>()
  readonly byFingerprint = new Map<string, Location>()
  isDamaged = false
  /** Folders outside git, and paths that data was stored under, until a repository takes them over. */
  readonly #plainByKey = new Map<string, Location>()
  readonly #joinedInto = new Map<string, string>()

  apply(entry: RegistryEntry): void {
    if ('join' in entry) {
      this.#join(entry.join, entry.into)
      return
    }
    const { location, isNew } = entry
    const copy = isNew && this.findCopy(location)
    if (copy) this.#join(location.id, copy.id)
    this.history.push(location)
    this.byPath.set(location.path, location)
    if (location.fingerprint) {
      this.byFingerprint.set(location.fingerprint, location)
      this.#plainByKey.delete(location.key)
    } else {
      this.#plainByKey.set(location.key, location)
    }
  }

  /** The id that the project goes by now. */
  resolve(id: string): string {
    return this.#joinedInto.get(id) ?? id
  }

  /** The project's id, then those that were joined into it. */
  idsOf(id: string): string[] {
    const project = this.resolve(id)
    const joined = [...this.#joinedInto].filter(([, into]) => into === project)
    return [project, ...joined.map(([from]) => from)]
  }

  /** A known copy of the same repository: the checkout that was at this path, or else the oldest. */
  findCopy(sought: Partial<Location> & { path: string }): Location | undefined {
    const isCopy = (known: Location): boolean => {
      if (sought.fingerprint && sought.fingerprint === known.fingerprint) return true
      if (sought.source) return sought.source === known.fingerprint
      if (sought.remote) return sought.remote === known.remote
      return sought.firstCommit !== undefined && sought.firstCommit === known.firstCommit
    }
    const copies = this.current().filter(isCopy)
    return copies.find(({ path, fingerprint }) => fingerprint && path === sought.path) ?? copies[0]
  }

  /** The latest word on each repository, and on each path that is not known to hold one. */
  current(): Location[] {
    return [...this.byFingerprint.values(), ...this.#plainByKey.values()]
  }

  #join(from: string, into: string): void {
    const target = this.resolve(into)
    if (this.resolve(from) === target) return
    for (const id of this.idsOf(from)) this.#joinedInto.set(id, target)
  }
}

const read = watched((path): Registry => {
  const registry = new Registry()
  try {
    for (const line of readText(path)?.split(/\r?\n/).filter(Boolean) ?? []) {
      const { success, output } = v.safeParse(LINE, line)
      if (success) registry.apply(output)
      else registry.isDamaged = true
    }
  } catch {
    registry.isDamaged = true
  }
  return registry
})

/** Never throws: a damaged line is skipped, and `belay doctor` tells of it. */
export function loadRegistry(home: Home): Registry {
  return read(home.projects)
}

/** Appends in one write, which needs no lock. Its line break also ends a line left unfinished. */
export function saveEntries(home: Home, entries: readonly RegistryEntry[]): void {
  makePrivateDirectory(home.root)
  const lines = entries.map((entry) => `\n${JSON.stringify(entry)}`)
  appendFileSync(home.projects, lines.join(''), { mode: PRIVATE_FILE })
}

/** For an event, which must go on in a home that cannot be written. This process still remembers. */
export function rememberEntries(home: Home, entries: readonly RegistryEntry[]): void {
  try {
    saveEntries(home, entries)
  } catch {
    const registry = loadRegistry(home)
    for (const entry of entries) registry.apply(entry)
  }
}
