import { join } from 'node:path'
import type { Machine } from '../../core/host.ts'
import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import {
  enablesPlugin,
  hookFile,
  manifest,
  marketplace,
  pluginSwitch,
} from '../claude-format/packaging.ts'
import { install } from './install.ts'

const ROOT = '${CLAUDE_PLUGIN_ROOT}'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    ...marketplace(plugin),
    [`${PLUGIN_FOLDER}/.claude-plugin/plugin.json`]: manifest(
      plugin,
      'claude-code',
      plugin.server(ROOT),
    ),
    [`${PLUGIN_FOLDER}/hooks/claude-code.json`]: hookFile(plugin, (native, timeout) => ({
      command: plugin.hookCommand(ROOT, native),
      timeout,
    })),
  }),
  commands: (name) => ({
    install: ['claude plugin marketplace add URL', `claude plugin install ${name}@${name}`],
    update: [`claude plugin marketplace update ${name}`, `claude plugin update ${name}@${name}`],
    remove: [`claude plugin uninstall ${name}@${name}`, `claude plugin marketplace remove ${name}`],
  }),
  hasPlugin: (name, machine) => enablesPlugin(install.configDirectory(machine), name),
  obstacles,
  runsBothServers: true,
}

/** A repository's settings outrank the user's, and its local ones outrank both. */
function obstacles(name: string, _: Machine, folder: string): string[] {
  const files = ['settings.local.json', 'settings.json'].map((each) =>
    join(folder, '.claude', each),
  )
  const file = files.find((each) => pluginSwitch(each, name) !== undefined)
  if (!file || pluginSwitch(file, name)) return []
  return [`${file} switches the plugin off. Remove ${name} from its "enabledPlugins".`]
}
