import { join } from 'node:path'
import type { HookCommand, HostInstall, Machine } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { pluginSource } from '../in-process/plugin-file.ts'
import { mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'pi',
  promptArguments: (prompt) => ['--', prompt],
  shellVariables: ['PI_CODING_AGENT', 'PI_SESSION_ID'],
  configDirectory,
  wires,
  rejectsJsonWith: ['comments', 'trailing commas'],
}

function configDirectory({ home, env }: Machine): string {
  return env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const folder = configDirectory(machine)
  const content = pluginSource('pi-client.js', protocol.capabilities, machine, hook)
  return [
    { kind: 'file', file: join(folder, 'extensions', 'belay.js'), content },
    // By default the model could reach the tools only from a script.
    mcpServerWire(join(folder, 'mcp.json'), { ...hook.mcp, exposure: 'direct' }),
  ]
}
