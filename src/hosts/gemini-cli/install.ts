import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { type HookCommand, type HostInstall, type Machine, MCP_SERVER } from '../../core/host.ts'
import { fields, list } from '../../core/json.ts'
import type { Wire } from '../../core/wiring.ts'
import { unexpandable } from '../../system/quote.ts'
import { hookWires } from '../claude-format/settings.ts'
import { mcpServerWire, readJsonSettings } from '../settings.ts'
import { protocol } from './protocol.ts'

/** What Gemini shows while a hook runs, and what `/hooks disable` takes. */
const HOOK_NAME = 'belay'

export const install: HostInstall = {
  program: 'gemini',
  promptArguments: (prompt) => [`--prompt-interactive=${prompt}`],
  shellVariables: ['GEMINI_CLI'],
  configDirectory,
  wires,
  approvals,
  rejectsJsonWith: ['trailing commas', 'byte order mark'],
  obstacles,
}

function configDirectory({ home, env }: Machine): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini')
}

function settingsFile(machine: Machine): string {
  return join(configDirectory(machine), 'settings.json')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const isWindows = machine.platform === 'win32'
  return [
    ...hookWires(settingsFile(machine), protocol.capabilities, (native) => ({
      name: HOOK_NAME,
      command: isWindows ? hook.powershell(native) : unexpandable(hook.command(native)),
      timeout: hook.timeoutSeconds * 1000,
    })),
    mcpServerWire(settingsFile(machine), hook.mcp),
  ]
}

/** Trusting the server would also approve the tools of plugins, so a policy names each of Belay's. */
function approvals(machine: Machine, tools: readonly string[]): Wire[] {
  // With the lowest priority, any rule of the user's own outranks it.
  const rule = tools.map((toolName) => ({
    mcpName: MCP_SERVER,
    toolName,
    decision: 'allow',
    priority: 0,
  }))
  const file = join(configDirectory(machine), 'policies', 'belay-approvals.toml')
  return [{ kind: 'file', file, content: `# Written by \`belay init\`.\n\n${stringify({ rule })}` }]
}

function obstacles(machine: Machine, folder: string): string[] {
  const files = new Set([settingsFile(machine), join(folder, '.gemini', 'settings.json')])
  return [...files].flatMap((file) => {
    const { enabled, disabled } = fields(readJsonSettings(file).hooksConfig)
    if (enabled === false) return `${file} switches all hooks off. Remove "hooksConfig.enabled".`
    if (!list(disabled).includes(HOOK_NAME)) return []
    return `${file} switches Belay's hooks off. Remove "${HOOK_NAME}" from "hooksConfig.disabled".`
  })
}
