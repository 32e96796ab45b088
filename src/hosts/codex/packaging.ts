import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { fields } from '../../core/json.ts'
import { hookFile, manifest, marketplace } from '../claude-format/packaging.ts'
import { configFile, LIMIT_SECONDS, readConfig } from './install.ts'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    ...marketplace(plugin),
    // Codex replaces no variable in a server's arguments, and passes on only those named here.
    [`${PLUGIN_FOLDER}/.codex-plugin/plugin.json`]: manifest(plugin, 'codex', {
      ...plugin.server('.'),
      cwd: '.',
      env_vars: ['BELAY_HOME', ...plugin.variables],
    }),
    [`${PLUGIN_FOLDER}/hooks/codex.json`]: hookFile(plugin, (native, seconds) => ({
      command: plugin.hookCommand('${PLUGIN_ROOT}', native),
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
  hasPlugin(name, machine) {
    const { plugins } = readConfig(configFile(machine))
    const entries = Object.entries(fields(plugins))
    return entries.some(([key, own]) => key.startsWith(`${name}@`) && fields(own).enabled !== false)
  },
}
