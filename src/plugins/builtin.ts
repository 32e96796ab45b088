import type { Config } from '../config/index.ts'
import type { Effect } from '../core/answers.ts'
import type { EntryDetails } from '../core/entry.ts'
import type { EventName } from '../core/events.ts'
import type { HookContext, Plugin } from '../core/plugin.ts'
import type { Joiner } from '../projects/join.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import type { BuiltinTool } from './tool.ts'

/** What holds for one event, as plain data that can cross to another thread. */
export interface Circumstances {
  config: Config
  /** What the host can do at this event. */
  effects: readonly Effect[]
  /** The plugins that are switched off. */
  off: readonly string[]
  /** The event comes from `belay fire`, and must leave nothing behind. */
  dryRun: boolean
}

export interface BuiltinContext extends HookContext, Circumstances {
  home: Home
  store: Store
  /** Tells the user of a fault that does not spoil the answer. */
  report: (trouble: string) => void
  /** Adds to the audit trail what only this plugin knows. */
  record: (happening: EntryDetails) => void
  /** For `observe`: what the plugins recorded during this event. */
  happenings?: readonly EntryDetails[]
}

/** A plugin like any other, which is also handed the settings and the store. */
export interface Builtin extends Plugin<BuiltinContext> {
  /** For a plugin that is off until the settings say otherwise. */
  isEnabled?: (config: Config) => boolean
  /** What it needs of a host, and what for, so that `belay doctor` can say what is missing. */
  needs?: readonly { event: EventName; effect?: Effect; to: string }[]
  /** Moves its own tables' rows when two projects become one. */
  joiner?: Joiner
  /** Its MCP tools, behind an `import()` so that answering an event never loads them. */
  tools?: (config: Config) => Promise<readonly BuiltinTool[]>
}
