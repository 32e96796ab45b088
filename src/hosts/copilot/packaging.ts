import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { enablesPlugin, flatHookFile, manifest, marketplace } from '../claude-format/packaging.ts'
import { configDirectory } from './settings.ts'

const ROOT = '${PLUGIN_ROOT}'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    ...marketplace(plugin),
    [`${PLUGIN_FOLDER}/.github/plugin/plugin.json`]: manifest(
      plugin,
      'copilot',
      plugin.server(ROOT),
    ),
    [`${PLUGIN_FOLDER}/hooks/copilot.json`]: flatHookFile(plugin, (native, timeout) => ({
      type: 'command',
      command: plugin.hookCommand(ROOT, native),
      timeout,
    })),
  }),
  commands: (name) => ({
    install: ['copilot plugin marketplace add URL', `copilot plugin install ${name}@${name}`],
    update: [`copilot plugin update ${name}@${name}`],
    remove: [
      `copilot plugin uninstall ${name}@${name}`,
      `copilot plugin marketplace remove ${name}`,
    ],
  }),
  hasPlugin: (name, machine) => enablesPlugin(configDirectory(machine), name),
}
