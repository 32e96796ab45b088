import { isCallTo, type Tool } from 'belay-hooks'
import type { Settings } from './settings.ts'

/** An MCP memory server, by what its tools are for. The first of each list is the one to suggest. */
export interface MemoryServer {
  name: string
  search: readonly string[]
  save: readonly string[]
  /** A tool that opens a session. A server that has one need not prove itself first. */
  start?: string
  close?: string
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
export function outsideServers({ servers }: Settings): MemoryServer[] {
  return Object.entries(servers).map(([name, settings]) => {
    const preset = settings.preset ?? (name === 'gitmem' ? name : 'ditto')
    return { name, ...PRESETS[preset], ...settings }
  })
}

/** The server's own name for the tool, if this call goes to that server. */
export function toolOn(server: MemoryServer, tool: Tool): string | undefined {
  const { mcp } = tool
  if (mcp?.server === 'unknown') {
    const { search, save, start, close } = server
    return [...search, ...save, start, close].find((name) => name === mcp.tool)
  }
  const isSame = server === OWN ? mcp?.server === OWN.name : isCallTo(tool, server.name)
  return isSame ? mcp?.tool : undefined
}

/** Whether the call searches an outside server, which the audit trail then counts as a look-up. */
export function isSearch(server: MemoryServer, tool: Tool): boolean {
  return server !== OWN && server.search.includes(toolOn(server, tool) ?? '')
}
