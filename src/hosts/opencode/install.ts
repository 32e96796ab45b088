import { join } from 'node:path'
import {
  type HookCommand,
  type HostInstall,
  type HostProtocol,
  type Machine,
  MCP_SERVER,
} from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { pluginSource } from '../in-process/plugin-file.ts'
import { mcpServerWire } from '../settings.ts'

/** OpenCode and its forks name their folders and variables after their program. */
export function installFor(
  program: string,
  { capabilities }: HostProtocol,
  mcpIn: 'settings' | 'plugin',
): HostInstall {
  function configDirectory({ home, env }: Machine): string {
    return join(env.XDG_CONFIG_HOME || join(home, '.config'), program)
  }

  function wires(machine: Machine, hook: HookCommand): Wire[] {
    const folder = configDirectory(machine)
    const server = { type: 'local', command: [hook.mcp.command, ...hook.mcp.args] }
    const servers = mcpIn === 'plugin' ? { [MCP_SERVER]: server } : undefined
    const content = pluginSource('opencode-client.js', capabilities, machine, hook, servers)
    const plugin: Wire = { kind: 'file', file: join(folder, 'plugins', 'belay.js'), content }
    if (servers) return [plugin]
    return [plugin, mcpServerWire(join(folder, `${program}.json`), server, 'mcp')]
  }

  const variable = program.toUpperCase()
  return {
    program,
    promptArguments: (prompt) => [`--prompt=${prompt}`],
    shellVariables: [variable, `${variable}_PID`],
    configDirectory,
    wires,
    rejectsJsonWith: [],
  }
}
