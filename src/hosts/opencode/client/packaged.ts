// The module that OpenCode loads from a built plugin. It runs the plugin's hook script.
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { HOOK_SCRIPT, MCP_SCRIPT } from '../../../core/host-packaging.ts'
import { type Transport, transportFor } from '../../in-process/transport.ts'
import type { Config, PluginInput } from './api.ts'
import { type Hooks, hooksFor } from './hooks.ts'
import { Link } from './link.ts'

/** It is written at the top of the module's file. */
export interface PackageConfig {
  name: string
  /** The events that the plugin hears, each with its timeout in seconds. */
  events: Record<string, number>
  hasTools: boolean
  hasSkills: boolean
}

declare const BELAY_PACKAGE: PackageConfig

const { name, events, hasTools, hasSkills } = BELAY_PACKAGE
const root = fileURLToPath(new URL('..', import.meta.url))

/** Nothing for an event that the plugin does not hear, so no process is started for it. */
function transportAt(native: string): Transport | undefined {
  const timeoutSeconds = events[native]
  if (!timeoutSeconds) return undefined
  const shell = { program: 'node', flags: [join(root, HOOK_SCRIPT), 'opencode'] }
  return transportFor({ shell, commands: { [native]: native }, timeoutSeconds })
}

const transport: Transport = {
  send: async (native, payload) => (await transportAt(native)?.send(native, payload)) ?? {},
  sendBlocking: (native, payload) => transportAt(native)?.sendBlocking(native, payload) ?? {},
}

function addTo(config: Config & { skills?: { paths?: string[] } }): void {
  const server = { type: 'local', command: ['node', join(root, MCP_SCRIPT)] }
  if (hasTools) config.mcp = { [name]: server, ...config.mcp }
  if (!hasSkills) return
  const paths = [...(config.skills?.paths ?? []), join(root, 'skills')]
  config.skills = { ...config.skills, paths }
}

export default {
  id: name,
  async server(host: PluginInput): Promise<Hooks> {
    const hooks = hooksFor(new Link(host, transport, process.argv.slice(2)))
    return {
      ...hooks,
      async config(config) {
        addTo(config as Config)
        await hooks.config?.(config)
      },
    }
  },
}
