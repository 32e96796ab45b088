import { join } from 'node:path'
import { type HookCommand, type HostInstall, type Machine, nativeNames } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { placeOf } from '../../system/project.ts'
import { findDisabledHooks } from '../claude-format/settings.ts'
import { mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'
import { configDirectory, serversFile } from './settings.ts'

export const install: HostInstall = {
  program: 'copilot',
  promptArguments: (prompt) => [`--interactive=${prompt}`],
  shellVariables: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID'],
  configDirectory,
  wires,
  rejectsJsonWith: [],
  obstacles,
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const file = join(configDirectory(machine), 'hooks', 'belay.json')
  return [
    { kind: 'file', file, content: hooksJson(machine, hook) },
    // `tools` says which are offered to the model. It approves none.
    mcpServerWire(serversFile(machine), { type: 'local', ...hook.mcp, tools: ['*'] }),
  ]
}

function hooksJson({ platform }: Machine, hook: HookCommand): string {
  const hooks = nativeNames(protocol.capabilities).map((native) => {
    const command =
      platform === 'win32'
        ? { powershell: hook.powershell(native) }
        : { bash: hook.command(native) }
    return [native, [{ type: 'command', ...command, timeoutSec: hook.timeoutSeconds }]]
  })
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`
}

function obstacles(machine: Machine, folder: string): string[] {
  const projectSettings = join(placeOf(folder).worktree, '.github', 'copilot')
  return findDisabledHooks([configDirectory(machine), projectSettings])
}
