import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { enablesPlugin, hookFile, manifest, marketplace } from '../claude-format/packaging.ts'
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
  runsBothServers: true,
}
