import type { Command } from 'commander'
import type * as v from 'valibot'
import type { Config } from '../config/index.ts'
import type { SettingsFiles } from '../config/table.ts'
import type { HookContext, ToolContext } from '../core/hook-context.ts'
import type { Parsed, Plugin, PluginDefinition } from '../core/plugin.ts'
import type { Joiner } from '../projects/join.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'

/** What a built-in's context has beyond that of any plugin, since it may own tables and files. */
export interface BuiltinServices {
  home: Home
  store: Store
  projectId: string
  config: Config
  /** The path of the host's own transcript of the session. */
  transcript?: string
  /** The plugins, and the parts of plugins, that are switched off. */
  off: readonly string[]
}

export type BuiltinContext<Settings = unknown> = HookContext<Settings> & BuiltinServices
export type BuiltinToolContext<Settings = unknown> = ToolContext<Settings> & BuiltinServices

interface BuiltinParts<Settings> {
  /** For a plugin that is off until its settings say otherwise. */
  isEnabled?(settings: Settings, files: SettingsFiles): boolean
  /** Lists the problems of settings that are not one table. */
  checkSettings?(files: SettingsFiles): string[]
  /** The names of its parts that `belay off` can switch off one by one. */
  switches?: readonly string[]
  /** Moves its own tables' rows when two projects become one. */
  joiner?: Joiner
  /** Its commands, behind an `import()` so that answering an event never loads them. */
  commands?(): Promise<Command[]>
}

/** A plugin that ships with Belay. It runs in the server, and may also own tables and commands. */
export type Builtin = Plugin & BuiltinParts<unknown>

export function defineBuiltin<
  Settings extends v.ObjectEntries,
  Inputs extends Record<string, unknown> = Record<never, never>,
>(
  definition: PluginDefinition<Settings, Inputs, BuiltinServices> & BuiltinParts<Parsed<Settings>>,
): Builtin {
  return definition as Builtin
}
