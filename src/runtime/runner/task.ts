// What is asked of a plugin, and what comes back. It is plain data, so that the plugin can be on
// this thread, on another, or in the hook process.
import type { Config } from '../../config/index.ts'
import type { Effect } from '../../core/answers.ts'
import type { EntryDetails } from '../../core/entry.ts'
import type { EventBase, HookEvent } from '../../core/events.ts'
import type { Caller } from '../../core/hook-context.ts'
import type { Environment } from '../../core/host.ts'
import type { Fields } from '../../core/json.ts'
import type { Outcome } from '../../core/outcome.ts'

/** What every plugin is run with, for one event or one call of an MCP tool. */
export interface Invocation<Event extends EventBase = HookEvent> {
  event: Event
  config: Config
  env: Environment
  /** The plugins that are switched off. */
  off: readonly string[]
  /** What the host can apply at this event. */
  effects: readonly Effect[]
  dryRun: boolean
  /** The path of the host's own transcript of the session. */
  transcript?: string
}

export type EventTask = Invocation &
  ({ type: 'hook' } | { type: 'commit' } | { type: 'observe'; outcome: Outcome })

export type ToolTask = Invocation<EventBase> & {
  type: 'tool'
  name: string
  input: Fields
  caller: Caller | undefined
}

export type Task = EventTask | ToolTask

export interface TaskResult {
  value?: unknown
  error?: string
  warnings?: string[]
  entries?: EntryDetails[]
  /** The hook left work for `onCommit`. */
  hasCommit?: boolean
}

export function pickVariables(env: Environment, names: readonly string[] = []): Environment {
  return Object.fromEntries(names.map((name) => [name, env[name]]))
}
