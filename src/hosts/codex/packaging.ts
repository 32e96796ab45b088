import { type HostPackaging, MCP_SCRIPT, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { hookCommand, hookFile, manifest, marketplace } from '../claude-format/packaging.ts'
import { LIMIT_SECONDS } from './install.ts'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    ...marketplace(plugin),
    // Codex replaces no variable in a server's arguments, and passes on only those named here.
    [`${PLUGIN_FOLDER}/.codex-plugin/plugin.json`]: manifest(plugin, 'codex', {
      command: 'node',
      args: [`./${MCP_SCRIPT}`],
      cwd: '.',
      env_vars: ['BELAY_HOME', ...plugin.variables],
    }),
    [`${PLUGIN_FOLDER}/hooks/codex.json`]: hookFile(plugin, (native, seconds) => ({
      command: hookCommand('${PLUGIN_ROOT}', 'codex', native),
      timeout: LIMIT_SECONDS[native] ?? seconds,
    })),
  }),
  commands: (name) => ({
    install: ['codex plugin marketplace add URL', `codex plugin add ${name}@${name}`],
    update: ['codex plugin marketplace upgrade'],
    remove: [`codex plugin remove ${name}@${name}`, `codex plugin marketplace remove ${name}`],
  }),
  note:
    'Codex skips the hooks until you approve them where it says "Hooks need review", and again ' +
    'after each update. It updates by itself, unless you add `--ref TAG` to the first command.',
}
