import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Machine } from '../../core/host.ts'
import { type HostPackaging, PLUGIN_FOLDER, type PluginPackage } from '../../core/host-packaging.ts'
import { fields, type Json, list } from '../../core/json.ts'
import { isWithin } from '../../system/paths.ts'
import { hookFile } from '../claude-format/packaging.ts'
import { readJsonSettings } from '../settings.ts'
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
  hasPlugin: (name, machine) => existsSync(join(extensionsFolder(machine), name, MANIFEST)),
  obstacles,
}

function extensionsFolder(machine: Machine): string {
  return join(install.configDirectory(machine), 'extensions')
}

/** A rule is a folder, with `!` before it to disable and `*` after it for all below. The last wins. */
function obstacles(name: string, machine: Machine, folder: string): string[] {
  const file = join(extensionsFolder(machine), 'extension-enablement.json')
  const rules = list(fields(readJsonSettings(file)[name]).overrides).map(String)
  const rule = rules.findLast((each) => {
    const base = resolve(each.replace(/^!|\*$/g, ''))
    return each.endsWith('*') ? isWithin(folder, base) : base === folder
  })
  if (!rule?.startsWith('!')) return []
  return [`${file} disables the extension here. Run \`gemini extensions enable ${name}\`.`]
}

/** Qwen Code, a fork, has the same. */
export function extensionManifest(plugin: PluginPackage): Record<string, Json> {
  const { name, version, description, hasTools, variables } = plugin
  // Variables that look like secrets are hidden from a server, unless they are named here.
  const env = Object.fromEntries(variables.map((each) => [each, `\${${each}}`]))
  const server = { ...plugin.server(ROOT), env }
  return { name, version, description, ...(hasTools && { mcpServers: { [name]: server } }) }
}
