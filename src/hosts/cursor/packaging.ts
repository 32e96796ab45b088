import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { flatHookFile, manifest, marketplace } from '../claude-format/packaging.ts'

const ROOT = '${CURSOR_PLUGIN_ROOT}'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    ...marketplace(plugin, '.cursor-plugin'),
    [`${PLUGIN_FOLDER}/.cursor-plugin/plugin.json`]: manifest(
      plugin,
      'cursor',
      plugin.server(ROOT),
    ),
    [`${PLUGIN_FOLDER}/hooks/cursor.json`]: flatHookFile(plugin, (native, timeout) => ({
      command: plugin.hookCommand(ROOT, native),
      timeout,
    })),
  }),
  commands: () => ({ install: [], update: [], remove: [] }),
  note:
    "Import `URL` as a team marketplace in Cursor's dashboard. Then install or remove the plugin " +
    "on the Customize page. Cursor's files follow its published schemas, and have not been run.",
}
