import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Environment, Machine } from '../../core/host.ts'
import { fields } from '../../core/json.ts'
import { watched } from '../../system/watched.ts'
import { readJsonSettings } from '../settings.ts'

const BUILT_IN_SERVER = 'github-mcp-server'

export function configDirectory({ home, env }: Pick<Machine, 'home' | 'env'>): string {
  return env.COPILOT_HOME || join(home, '.copilot')
}

export function serversFile(machine: Pick<Machine, 'home' | 'env'>): string {
  return join(configDirectory(machine), 'mcp-config.json')
}

const readServerNames = watched((file) => Object.keys(fields(readJsonSettings(file).mcpServers)))

/** The names of the MCP servers that the user and the repository have set up. */
export function listMcpServers(env: Environment, repository: string): string[] {
  const files = [
    serversFile({ home: homedir(), env }),
    join(repository, '.mcp.json'),
    join(repository, '.github', 'mcp.json'),
  ]
  return [BUILT_IN_SERVER, ...files.flatMap((file) => readServerNames(file))]
}
