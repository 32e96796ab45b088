import { type HostPackaging, PLUGIN_FOLDER } from '../../core/host-packaging.ts'
import { hookFile } from '../claude-format/packaging.ts'
import { extensionManifest } from '../gemini-cli/packaging.ts'

/** In a hook file, Qwen Code replaces this variable and not its own `${extensionPath}`. */
const ROOT = `\${CLAUDE_PLUGIN_ROOT}/${PLUGIN_FOLDER}`
const HOOK_FILE = 'hooks/qwen.json'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    'qwen-extension.json': { ...extensionManifest(plugin), hooks: `./${HOOK_FILE}` },
    [HOOK_FILE]: hookFile(plugin, (native, timeout) => ({
      command: plugin.hookCommand(ROOT, native),
      timeout,
    })),
  }),
  commands: (name) => ({
    install: ['qwen extensions install URL'],
    update: [`qwen extensions update ${name}`],
    remove: [`qwen extensions uninstall ${name}`],
  }),
}
