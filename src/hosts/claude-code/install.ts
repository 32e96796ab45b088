import { join } from 'node:path'
import type { HookCommand, HostInstall, Machine } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { approvalWires, findDisabledHooks, hookWires } from '../claude-format/settings.ts'
import { mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'claude',
  promptArguments: (prompt) => ['--', prompt],
  shellVariables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID'],
  configDirectory,
  wires,
  approvals: (machine, tools) => approvalWires(settingsFile(machine), tools),
  rejectsJsonWith: ['comments', 'trailing commas'],
  obstacles: (machine, folder) =>
    findDisabledHooks([configDirectory(machine), join(folder, '.claude')]),
}

function configDirectory({ home, env }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, '.claude')
}

function settingsFile(machine: Machine): string {
  return join(configDirectory(machine), 'settings.json')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const serversFile = join(machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json')
  return [
    ...hookWires(settingsFile(machine), protocol.capabilities, (native) => ({
      // Git Bash is optional on Windows, and PowerShell is always there.
      ...(machine.platform === 'win32'
        ? { command: hook.powershell(native), shell: 'powershell' }
        : { command: hook.command(native) }),
      timeout: hook.timeoutSeconds,
    })),
    mcpServerWire(serversFile, { type: 'stdio', ...hook.mcp }),
  ]
}
