// Version 1 keyed everything by a project's path. Such a path becomes the project's id, so nothing
// that was stored has to be rewritten. This reads that version's files, to find the paths.
import { isAbsolute, join } from 'node:path'
import { fields } from '../core/json.ts'
import { connect } from '../store/sqlite.ts'
import { readText, tryStat } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { identify } from './identify.ts'
import { inspectPath } from './inspect.ts'
import { type Location, Registry, type RegistryEntry } from './registry.ts'

const DATABASES = ['memory.db', 'events.db']

const QUERIES = {
  lastEntry: ['events.db', 'SELECT project, max(at) AS value FROM audit GROUP BY project'],
  lastMemory: ['memory.db', 'SELECT project, max(at) AS value FROM memories GROUP BY project'],
  lastForgotten: ['memory.db', 'SELECT project, max(at) AS value FROM tombstones GROUP BY project'],
  remote: ['memory.db', 'SELECT project, remote AS value FROM sync_links'],
} as const

/** The first entries of a registry: each path that has data, then the repository that is there. */
export function importPathKeys(home: Home): RegistryEntry[] {
  const urls = readJson(home.syncUrls)
  const stored = storedLocations(home, Object.keys(urls))
  const entries: RegistryEntry[] = stored.map((location) => ({ location }))
  const registry = new Registry()
  for (const entry of entries) registry.apply(entry)

  const isSharedElsewhere = ({ path, remote }: Location): boolean =>
    stored.some(
      (other) =>
        remote !== undefined &&
        other.remote === remote &&
        databaseOf(urls[other.path]) !== databaseOf(urls[path]),
    )
  for (const location of stored) {
    const folder = inspectPath(location.path)
    if (!folder?.checkout) continue
    const entry = identify(registry, folder)
    // Joining clones that sync with different teams would send each team the other's notes.
    if (isSharedElsewhere(location)) entry.isNew = false
    registry.apply(entry)
    entries.push(entry)
  }
  return entries
}

function storedLocations(home: Home, shared: readonly string[]): Location[] {
  // First, because closing a database may write to it.
  const { createdAt, modifiedAt } = timesOf(home)
  const lastEntry = query(home, ...QUERIES.lastEntry)
  const lastMemory = query(home, ...QUERIES.lastMemory)
  const lastForgotten = query(home, ...QUERIES.lastForgotten)
  const remotes = query(home, ...QUERIES.remote)
  const paths = new Set([
    ...shared,
    ...[lastMemory, lastForgotten, lastEntry].flatMap((times) => [...times.keys()]),
    ...Object.keys(readJson(home.switches)),
    ...Object.keys(readJson(home.allowances)).map((subject) => subject.replace(/^project /, '')),
  ])

  const lastUseOf = (path: string): number => {
    // Imported memories keep their dates, so without a trail only the home's own time is sure.
    const times = lastEntry.has(path) ? [lastEntry, lastMemory, lastForgotten] : []
    const used = times.map((each) => new Date(each.get(path) ?? 0).getTime() || 0)
    const lastUse = used.length > 0 ? Math.max(...used) : modifiedAt
    // In a home that was restored from a backup, every folder is newer than its data.
    return lastUse < createdAt ? Date.now() : lastUse
  }
  return [...paths].filter(isAbsolute).map((path) => {
    const remote = remotes.get(path)?.toString()
    return { path, id: path, key: path, createdAt: 0, seenAt: lastUseOf(path), remote }
  })
}

function timesOf(home: Home): { createdAt: number; modifiedAt: number } {
  const databases = DATABASES.map((file) => join(home.root, file))
  const logs = databases.map((path) => `${path}-wal`)
  const files = [...databases, ...logs, home.switches, home.allowances, home.syncUrls]
  const written = files.flatMap((path) => tryStat(path) ?? []).filter(({ size }) => size > 0)
  return {
    createdAt: tryStat(home.root)?.birthtimeMs ?? 0,
    modifiedAt: Math.max(0, ...written.map(({ mtimeMs }) => mtimeMs)),
  }
}

/** Waits for no lock. A path that is missed keeps its data, as the first project there is named by it. */
function query(home: Home, file: string, sql: string): Map<string, string | number> {
  const path = join(home.root, file)
  if (!tryStat(path)) return new Map()
  try {
    const connection = connect(path)
    try {
      const rows = connection.prepare(sql).all() as { project: string; value: string | number }[]
      return new Map(rows.map(({ project, value }) => [project, value]))
    } finally {
      connection.close()
    }
  } catch {
    return new Map()
  }
}

function readJson(path: string): Record<string, unknown> {
  try {
    return fields(JSON.parse(readText(path) ?? '{}'))
  } catch {
    // The file's owner reports the damage.
    return {}
  }
}

/** The server and the database's name, whoever logs in. */
export function databaseOf(url: unknown): string | undefined {
  if (typeof url !== 'string' || !URL.canParse(url)) return undefined
  const { host, pathname, searchParams } = new URL(url)
  const overrides = ['host', 'port', 'dbname'].map((name) => searchParams.get(name))
  return [host, pathname, ...overrides].join(' ')
}
