import { join } from 'node:path'
import type { HookCommand, HostInstall, Machine } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { unexpandable } from '../../system/quote.ts'
import { approvalWires, findDisabledHooks, hookWires } from '../claude-format/settings.ts'
import { mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'qwen',
  promptArguments: (prompt) => [`--prompt-interactive=${prompt}`],
  shellVariables: ['QWEN_CODE', 'QWEN_CODE_SESSION_ID'],
  configDirectory,
  wires,
  approvals: (machine, tools) => approvalWires(settingsFile(machine), tools),
  rejectsJsonWith: ['trailing commas', 'byte order mark'],
  obstacles: (machine, folder) =>
    findDisabledHooks([configDirectory(machine), join(folder, '.qwen')]),
}

function configDirectory({ home, env }: Machine): string {
  return env.QWEN_HOME || join(home, '.qwen')
}

function settingsFile(machine: Machine): string {
  return join(configDirectory(machine), 'settings.json')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const file = settingsFile(machine)
  return [
    ...hookWires(file, protocol.capabilities, (native) => ({
      ...(machine.platform === 'win32'
        ? { command: hook.powershell(native), shell: 'powershell' }
        : { command: unexpandable(hook.command(native)) }),
      timeout: hook.timeoutSeconds,
    })),
    mcpServerWire(file, hook.mcp),
  ]
}
