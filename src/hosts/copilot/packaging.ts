import { type HostPackaging, MCP_SCRIPT, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { hookCommand, manifest, marketplace } from '../claude-format/packaging.ts'

const ROOT = '${PLUGIN_ROOT}'

export const packaging: HostPackaging = {
  files(plugin) {
    const hooks = [...plugin.events].map(([native, timeoutSec]) => [
      native,
      [{ type: 'command', command: hookCommand(ROOT, 'copilot', native), timeoutSec }],
    ])
    return {
      ...marketplace(plugin),
      [`${PLUGIN_FOLDER}/.github/plugin/plugin.json`]: manifest(plugin, 'copilot', {
        command: 'node',
        args: [`${ROOT}/${MCP_SCRIPT}`],
      }),
      [`${PLUGIN_FOLDER}/hooks/copilot.json`]: { version: 1, hooks: Object.fromEntries(hooks) },
    }
  },
  commands: (name) => ({
    install: ['copilot plugin marketplace add URL', `copilot plugin install ${name}@${name}`],
    update: [`copilot plugin update ${name}@${name}`],
    remove: [
      `copilot plugin uninstall ${name}@${name}`,
      `copilot plugin marketplace remove ${name}`,
    ],
  }),
}
