import { isOff } from '../../config/switches.ts'
import type { SettingsFiles } from '../../config/table.ts'
import { UserError } from '../../core/errors.ts'
import type { EventBase } from '../../core/events.ts'
import type { Memory, MemoryService } from '../../core/memory.ts'
import type { Database } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import { type Listing, Memories } from './memories.ts'
import { keepNote } from './notes.ts'
import { redactMemory, scrub } from './scrub.ts'
import { search } from './search/index.ts'
import { isCapturing } from './settings.ts'
import { revisionOf } from './tables.ts'

const DEFAULT_LIMIT = 10

export interface MemoryScope {
  projectId: string
  /** Whom a saved memory is from, where that is known. */
  author: EventBase | undefined
  config: SettingsFiles
  off: readonly string[]
  dryRun: boolean
}

/** Memory, as every plugin gets it in its context. */
export function memoryService(store: Store, scope: MemoryScope): MemoryService {
  const { projectId, author, config, off, dryRun } = scope
  const memories = (): Memories => new Memories(store, projectId)
  const isOn = !isOff(off, 'memory')
  return {
    isOn,
    get isCapturing() {
      return isCapturing(config, off)
    },

    async get(id) {
      const memory = memories().find(id)
      return memory && redactMemory(memory)
    },

    list: async ({ limit = DEFAULT_LIMIT, kind, pinned } = {}) =>
      listCached(memories(), { limit, kind, pinned }),

    search: async (query, { limit = DEFAULT_LIMIT, kind } = {}) =>
      search(memories(), query, { limit, kind }).map(({ memory }) => redactMemory(memory)),

    async save({ text, kind, pinned, severity, when, userWide }) {
      if (!isOn) throw new UserError('Memory is switched off here, so nothing was saved.')
      const { session, host, agent } = author ?? {}
      const note = { text, kind, pinned, severity, when, session, host, agent: agent?.type }
      if (dryRun) return scrub({ ...note, project: projectId })
      return (await keepNote(memories(), note, { userWide })).memory
    },
  }
}

const lists = new WeakMap<Database, { version: string; byQuery: Map<string, Memory[]> }>()

/** Lessons are listed at every tool call, so a list is read again only after a write. */
function listCached(memories: Memories, listing: Listing): Memory[] {
  const { database, project } = memories
  const version = revisionOf(database)
  const known = lists.get(database)
  const byQuery = known?.version === version ? known.byQuery : new Map<string, Memory[]>()
  const query = JSON.stringify([project, listing])
  const found = byQuery.get(query) ?? memories.list(listing).map(redactMemory)
  lists.set(database, { version, byQuery: byQuery.set(query, found) })
  return found.map((memory) => ({ ...memory }))
}
