import { join } from 'node:path'
import type { HookCommand, HostInstall, Machine } from '../../core/host.ts'
import { list } from '../../core/json.ts'
import type { Wire } from '../../core/wiring.ts'
import { pluginSource } from '../in-process/plugin-file.ts'
import { mcpServerWire, readJsonSettings } from '../settings.ts'
import { configDirectory, dataDirectory } from './folders.ts'
import { protocol } from './protocol.ts'

export const install: HostInstall = {
  program: 'cline',
  promptArguments: (prompt) => ['--tui', '--', prompt],
  shellVariables: ['CLINE_WRAPPER_PATH', 'CLINE_CONNECTOR_CLI_LAUNCH'],
  configDirectory,
  wires,
  rejectsJsonWith: ['comments', 'trailing commas', 'byte order mark'],
  obstacles,
}

function pluginFile(machine: Machine): string {
  return join(configDirectory(machine), 'plugins', 'belay.js')
}

function wires(machine: Machine, hook: HookCommand): Wire[] {
  const content = pluginSource('cline-client.js', protocol.capabilities, machine, hook)
  const servers =
    machine.env.CLINE_MCP_SETTINGS_PATH ||
    join(dataDirectory(machine), 'settings', 'cline_mcp_settings.json')
  return [{ kind: 'file', file: pluginFile(machine), content }, mcpServerWire(servers, hook.mcp)]
}

function obstacles(machine: Machine): string[] {
  const file = join(dataDirectory(machine), 'settings', 'global-settings.json')
  if (!list(readJsonSettings(file).disabledPlugins).includes(pluginFile(machine))) return []
  return [`${file} switches Belay's plugin off. Remove it from "disabledPlugins".`]
}
