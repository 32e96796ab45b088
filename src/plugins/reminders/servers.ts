import type { Config } from '../../config/index.ts'
import type { Tool } from '../../core/events.ts'

/** An MCP memory server, by what its tools are for. The first of each list is the one to suggest. */
export interface MemoryServer {
  name: string
  search: readonly string[]
  save: readonly string[]
  /** A tool that opens a session. A server that has one need not prove itself first. */
  start?: string
  close?: string
  preset?: string
}

export const OWN: MemoryServer = {
  name: 'belay',
  search: ['search_memories', 'fetch_memories'],
  save: ['save_memory', 'update_memory'],
  close: 'close_session',
}

const PRESETS: Record<'ditto' | 'gitmem', Omit<MemoryServer, 'name'>> = {
  ditto: {
    search: ['search_memories', 'fetch_memories', 'search_memories_in_subjects'],
    save: ['save_memory', 'update_memory'],
  },
  gitmem: {
    search: ['recall', 'search'],
    save: ['create_learning', 'create_decision'],
    start: 'session_start',
    close: 'session_close',
  },
}

/** The servers that the user has named in the settings. */
export function outsideServers({ reminders }: Config): MemoryServer[] {
  return Object.entries(reminders.servers).map(([name, settings]) => {
    const preset = settings.preset ?? (name === 'ditto' || name === 'gitmem' ? name : undefined)
    return { name, ...PRESETS[preset ?? 'ditto'], ...settings, preset }
  })
}

/** The server's own name for the tool, if this call goes to that server. */
export function toolOn(server: MemoryServer, { mcp }: Tool): string | undefined {
  if (!mcp) return undefined
  if (mcp.server === 'unknown') {
    const { search, save, start, close } = server
    return [...search, ...save, start, close].find((tool) => tool === mcp.tool)
  }
  // Hosts change a name's case and punctuation, and add to it for a plugin or a connector.
  const wordsOf = (name: string): string => `_${name.toLowerCase().replace(/[\W_]+/g, '_')}_`
  const isSame =
    server === OWN ? mcp.server === OWN.name : wordsOf(mcp.server).includes(wordsOf(server.name))
  return isSame ? mcp.tool : undefined
}
