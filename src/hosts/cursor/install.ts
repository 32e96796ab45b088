import { join } from 'node:path'
import { type HookCommand, type HostInstall, type Machine, nativeNames } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { loginShellCommand, mcpServerWire } from '../settings.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'cursor-agent',
  shellVariables: ['CURSOR_AGENT'],
  configDirectory,
  wires,
  rejectsJsonWith: ['trailing commas'],
}

function configDirectory({ home }: Machine): string {
  return join(home, '.cursor')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const file = join(configDirectory(machine), 'hooks.json')
  const hooks = nativeNames(protocol.capabilities).map(
    (native): Wire => ({
      kind: 'json-item',
      file,
      path: ['hooks', native],
      value: { command: singleCommand(native, machine, hook), timeout: hook.timeoutSeconds },
    }),
  )
  return [
    { kind: 'json-property', file, path: ['version'], value: 1, ifAbsent: true },
    ...hooks,
    mcpServerWire(join(configDirectory(machine), 'mcp.json'), hook.mcp),
  ]
}

/** Cursor may pipe the payload into the command's text, so that must be a single command. */
function singleCommand(native: string, machine: Machine, hook: HookCommand): string {
  if (machine.platform === 'win32') return hook.powershell(native)
  return loginShellCommand(`{ ${hook.command(native)}; }`, machine)
}
