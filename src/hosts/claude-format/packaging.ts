import { join } from 'node:path'
import { PLUGIN_FOLDER, type PluginPackage } from '../../core/host-packaging.ts'
import { fields, type Json } from '../../core/json.ts'
import { readJsonSettings } from '../settings.ts'

/** Claude Code's marketplace file, which Codex and Copilot read too. It offers the one plugin. */
export function marketplace(
  { name, description, author }: PluginPackage,
  folder = '.claude-plugin',
): Record<string, Json> {
  return {
    [`${folder}/marketplace.json`]: {
      name,
      owner: { name: author },
      metadata: { description },
      plugins: [{ name, source: `./${PLUGIN_FOLDER}`, description }],
    },
  }
}

/** A manifest that names a hook file of the host's own, so that no host runs another's. */
export function manifest(plugin: PluginPackage, host: string, server: Json): Json {
  const { name, version, description, author, hasTools } = plugin
  return {
    name,
    version,
    description,
    author: { name: author },
    hooks: `./hooks/${host}.json`,
    ...(hasTools && { mcpServers: { [serverName(plugin)]: server } }),
  }
}

/** Without hyphens, since Copilot puts one between the names of a server and its tool. */
function serverName({ name }: PluginPackage): string {
  return name.replaceAll('-', '_')
}

type HandlerFor = (native: string, seconds: number) => Record<string, Json>

/** A hook file in Claude Code's layout. */
export function hookFile({ events }: PluginPackage, handler: HandlerFor): Json {
  const hooks = [...events].map(([native, seconds]) => [
    native,
    [{ hooks: [{ type: 'command', ...handler(native, seconds) }] }],
  ])
  return { hooks: Object.fromEntries(hooks) }
}

/** A hook file that lists each handler straight under its event. */
export function flatHookFile({ events }: PluginPackage, handler: HandlerFor): Json {
  const hooks = [...events].map(([native, seconds]) => [native, [handler(native, seconds)]])
  return { version: 1, hooks: Object.fromEntries(hooks) }
}

/** Whether the settings in this folder switch the plugin on. */
export function enablesPlugin(folder: string, name: string): boolean {
  return pluginSwitch(join(folder, 'settings.json'), name) === true
}

/** Whether the file switches the plugin on or off, from whichever marketplace. It may do neither. */
export function pluginSwitch(file: string, name: string): boolean | undefined {
  const entries = Object.entries(fields(readJsonSettings(file).enabledPlugins))
  const own = entries.filter(([key]) => key.startsWith(`${name}@`))
  return own.length > 0 ? own.some(([, isEnabled]) => isEnabled === true) : undefined
}
