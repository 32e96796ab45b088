import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type HostPackaging, PLUGIN_FOLDER, type PluginPackage } from '../../core/host-packaging.ts'
import type { Json } from '../../core/json.ts'
import { hookFile } from '../claude-format/packaging.ts'
import { install } from './install.ts'

const ROOT = `\${extensionPath}/${PLUGIN_FOLDER}`
const MANIFEST = 'gemini-extension.json'

export const packaging: HostPackaging = {
  files: (plugin) => ({
    [MANIFEST]: extensionManifest(plugin),
    'hooks/hooks.json': hookFile(plugin, (native, seconds) => ({
      name: plugin.name,
      command: plugin.hookCommand(ROOT, native),
      timeout: seconds * 1000,
    })),
  }),
  commands: (name) => ({
    install: ['gemini extensions install URL'],
    update: [`gemini extensions update ${name}`],
    remove: [`gemini extensions uninstall ${name}`],
  }),
  hasPlugin: (name, machine) =>
    existsSync(join(install.configDirectory(machine), 'extensions', name, MANIFEST)),
}

/** Qwen Code, a fork, has the same. */
export function extensionManifest(plugin: PluginPackage): Record<string, Json> {
  const { name, version, description, hasTools, variables } = plugin
  // Variables that look like secrets are hidden from a server, unless they are named here.
  const env = Object.fromEntries(variables.map((each) => [each, `\${${each}}`]))
  const server = { ...plugin.server(ROOT), env }
  return { name, version, description, ...(hasTools && { mcpServers: { [name]: server } }) }
}
