import { join } from 'node:path'
import type { HookCommand, HostInstall, Machine } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { pluginSource } from '../in-process/plugin-file.ts'
import { mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'opencode',
  promptArguments: (prompt) => [`--prompt=${prompt}`],
  shellVariables: ['OPENCODE', 'OPENCODE_PID'],
  configDirectory,
  wires,
  rejectsJsonWith: [],
}

function configDirectory({ home, env }: Machine): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const folder = configDirectory(machine)
  const content = pluginSource('opencode-client.js', protocol.capabilities, machine, hook)
  const server = { type: 'local', command: [hook.mcp.command, ...hook.mcp.args] }
  return [
    { kind: 'file', file: join(folder, 'plugins', 'belay.js'), content },
    mcpServerWire(join(folder, 'opencode.json'), server, 'mcp'),
  ]
}
