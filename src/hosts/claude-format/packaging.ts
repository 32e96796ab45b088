import { HOOK_SCRIPT, PLUGIN_FOLDER, type PluginPackage } from '../../core/host-packaging.ts'
import type { Json } from '../../core/json.ts'

/** Claude Code's marketplace file, which Codex and Copilot read too. It offers the one plugin. */
export function marketplace({ name, description, author }: PluginPackage): Record<string, Json> {
  return {
    '.claude-plugin/marketplace.json': {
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
export function serverName({ name }: PluginPackage): string {
  return name.replaceAll('-', '_')
}

/** `root` is what the host calls the plugin's folder. */
export function hookCommand(root: string, host: string, native: string): string {
  return `node "${root}/${HOOK_SCRIPT}" ${host} ${native}`
}

/** A hook file in Claude Code's layout. */
export function hookFile(
  { events }: PluginPackage,
  handler: (native: string, seconds: number) => Record<string, Json>,
): Json {
  const hooks = [...events].map(([native, seconds]) => [
    native,
    [{ hooks: [{ type: 'command', ...handler(native, seconds) }] }],
  ])
  return { hooks: Object.fromEntries(hooks) }
}
