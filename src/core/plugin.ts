import type { AnswerTo } from './answers.ts'
import type { EventName, HookEvent, StartReason, ToolKind } from './events.ts'
import type { Json } from './json.ts'
import type { Outcome } from './outcome.ts'

/** A plugin's own keys and JSON values. Each write counts once, even if the event is retried. */
export interface State {
  get<Value extends Json>(key: string): Value | undefined
  set(key: string, value: Json): void
  delete(key: string): void
  /** Changes a value atomically and returns it. `change` may run again if another event got in. */
  update<Value extends Json>(key: string, change: (current: Value | undefined) => Value): Value
}

export interface HookContext {
  state: { session: State; user: State }
}

// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement is void
type Returned<Value> = Value | undefined | void | Promise<Value | undefined | void>

export type Handler<Name extends EventName, Context = HookContext> = (
  event: HookEvent<Name>,
  context: Context,
) => Returned<AnswerTo<Name>>

interface Matchable {
  'session-start': StartReason
  'pre-tool': ToolKind
  'post-tool': ToolKind
}

type Refusable = 'pre-env' | 'session-start' | 'prompt' | 'pre-tool' | 'pre-compact'
export type OnFailure = 'report' | 'refuse'

export interface HookOptions<Name extends EventName, Context = HookContext> {
  /** Run only for these tool kinds or start reasons. */
  match?: Name extends keyof Matchable ? readonly Matchable[Name][] : never
  /** In seconds. */
  timeout?: number
  /** Whether a failed run is skipped and reported (the default), or stops the event. */
  onFailure?: Name extends Refusable ? OnFailure : 'report'
  run: Handler<Name, Context>
}

export interface Plugin<Context = HookContext> {
  name: string
  hooks?: { [Name in EventName]?: Handler<Name, Context> | HookOptions<Name, Context> }
  /** Runs after every verdict, and cannot change it. */
  observe?: (event: HookEvent, outcome: Outcome, context: Context) => void | Promise<void>
}

export function definePlugin(plugin: Plugin): Plugin {
  return plugin
}

/** How a hook is to be run, as plain data. */
export interface HookSettings {
  match?: readonly string[]
  timeout?: number
  onFailure?: OnFailure
}

export interface Hook<Context> extends HookSettings {
  run: (event: HookEvent, context: Context) => unknown
}

/** The plugin's hook for an event, whichever way it was written. */
export function hookOf<Context>(
  plugin: Plugin<Context>,
  name: EventName,
): Hook<Context> | undefined {
  const hook: unknown = plugin.hooks?.[name]
  // The caller passes only events of this name, which the union of all hooks cannot express.
  return (typeof hook === 'function' ? { run: hook } : hook) as Hook<Context> | undefined
}
