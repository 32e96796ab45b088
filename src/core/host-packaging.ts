import type { Machine } from './host-install.ts'
import type { Json } from './json.ts'

/** A built plugin sits in this folder of its repository. At the root, hosts would mix their hooks. */
export const PLUGIN_FOLDER = 'plugin'
/** From the plugin's folder. The first takes a host's id and its name for the event. */
export const HOOK_SCRIPT = 'hooks/hook.cjs'
export const MCP_SCRIPT = 'hooks/mcp.cjs'

/** What a host's files must say of a built plugin. */
export interface PluginPackage extends PluginCommands {
  name: string
  version: string
  description: string
  author: string
  /** The host's own names for the events to register, each with its timeout in seconds. */
  events: ReadonlyMap<string, number>
  hasTools: boolean
  hasSkills: boolean
  variables: readonly string[]
}

/** How one host starts the plugin's code. `root` is what that host calls the plugin's folder. */
export interface PluginCommands {
  hookCommand(root: string, native: string): string
  server(root: string): { command: string; args: string[] }
}

/** How a host installs a plugin from a git repository. */
export interface HostPackaging {
  /**
   * By path from the repository's root. A string is the file's text. Where several hosts give an
   * object for one path, the file has the fields of all.
   */
  files(plugin: PluginPackage): Record<string, Json>
  /** What a user types, with `URL` for the repository's. */
  commands(name: string): Record<'install' | 'update' | 'remove', string[]>
  /** What a user should know beside the commands. */
  note?: string
  /** It loads no skill from a plugin. */
  lacksSkills?: boolean
  /** Whether the user has the plugin of this name. Belay itself is packaged for hosts that tell. */
  hasPlugin?(name: string, machine: Machine): boolean
  /** A message for each setting that switches that plugin off in this folder, with its remedy. */
  obstacles?(name: string, machine: Machine, folder: string): string[]
  /** A plugin's MCP server runs beside one of the same name in the user's settings. */
  runsBothServers?: boolean
}
