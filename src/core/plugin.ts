import type * as v from 'valibot'
import type { AnswerTo, Effect, Refusable } from './answers.ts'
import type { EventName, HookEvent, MatchValues } from './events.ts'
import type { HookContext, ToolContext } from './hook-context.ts'
import type { Outcome } from './outcome.ts'

// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement is void
type Returned<Value> = Value | undefined | void | Promise<Value | undefined | void>

/**
 * The type of the values that a set of schemas gives, such as a plugin's settings.
 *
 * @example
 * const SETTINGS = { strict: setting.flag(false) }
 * type Context = HookContext<Parsed<typeof SETTINGS>>
 */
export type Parsed<Schemas extends v.ObjectEntries> = v.InferOutput<
  v.ObjectSchema<Schemas, undefined>
>

/**
 * A function that answers one kind of event, or returns nothing to let it pass.
 *
 * @example
 * const greet: Handler<'session-start'> = () => ({ context: 'This repository uses pnpm.' })
 */
export type Handler<Name extends EventName, Context = HookContext> = (
  event: HookEvent<Name>,
  context: Context,
) => Returned<AnswerTo<Name>>

export type OnFailure = 'report' | 'refuse'

/** How a hook is to be run, as plain data. */
export interface HookOptions {
  /** Run only for these tool kinds or start reasons. */
  match?: readonly string[]
  /** In seconds. */
  timeout?: number
  /** Whether a failed run is skipped and reported (the default), or stops the event. */
  onFailure?: OnFailure
}

interface Hook<Name extends EventName, Context> extends HookOptions {
  match?: Name extends keyof MatchValues ? readonly MatchValues[Name][number][] : never
  onFailure?: Name extends Refusable ? OnFailure : 'report'
  run: Handler<Name, Context>
}

/**
 * A tool that agents can call on Belay's MCP server. Its name is its key in the plugin's `tools`.
 *
 * @example
 * const owner: McpTool = { description: 'Name the owner of this code.', run: () => 'The web team.' }
 */
export interface McpTool<Input extends v.ObjectEntries = v.ObjectEntries, Context = ToolContext> {
  /** Tells the model when to call it. */
  description: string
  /** A schema for each argument. */
  input?: Input
  /** It changes nothing, so a host need not ask before it runs. */
  readOnly?: boolean
  /** False if it only adds, and never overwrites or deletes. Codex asks before a tool that may. */
  destructive?: boolean
  /** True if a second call with the same arguments changes nothing more. */
  idempotent?: boolean
  /** False if it reaches nothing outside, such as the web. Codex asks before a write that may. */
  openWorld?: boolean
  /** Returns the text for the model. What it throws reaches the model as an error. */
  run(input: Parsed<Input>, context: Context): string | Promise<string>
}

/** Something that a plugin needs from a host. `belay doctor` says where it is missing. */
export interface Need {
  event: EventName
  effect?: Effect
  /** What it is needed for, to follow "cannot". */
  to: string
}

/**
 * Hooks, settings and MCP tools under one name. Make one with `definePlugin`.
 *
 * @example
 * const plugin: Plugin = definePlugin({ name: 'empty' })
 */
export interface Plugin<Context = HookContext> {
  name: string
  /** A schema for each key of the plugin's table in `config.toml`. The table has its name. */
  settings?: v.ObjectEntries
  /** The settings that a repository may tighten, by adding to a list or switching a flag off. */
  repositorySettings?: readonly string[]
  /** The variables of the agent's environment that `context.env` holds. */
  variables?: readonly string[]
  needs?: readonly Need[]
  hooks?: { [Name in EventName]?: Handler<Name, Context> | Hook<Name, Context> }
  tools?: Record<string, McpTool>
  /** Runs after every verdict, and cannot change it. */
  observe?: (event: HookEvent, outcome: Outcome, context: Context) => void | Promise<void>
}

/** A plugin as it is written, with types that follow from its schemas. */
export type PluginDefinition<
  Settings extends v.ObjectEntries,
  Inputs extends Record<string, unknown>,
  Extra = unknown,
> = Omit<Plugin<HookContext<Parsed<Settings>> & Extra>, 'settings' | 'tools'> & {
  settings?: Settings
  tools?: {
    [Name in keyof Inputs]: Omit<
      McpTool<Inputs[Name] & v.ObjectEntries, ToolContext<Parsed<Settings>> & Extra>,
      'input'
    > & { input?: Inputs[Name] }
  }
}

/**
 * Makes a plugin, which a hook file exports as its default. The types of its settings and of its
 * tools' arguments follow from their schemas.
 *
 * @example
 * export default definePlugin({
 *   name: 'freeze',
 *   settings: { program: v.optional(v.string(), 'deploy') },
 *   hooks: {
 *     'pre-tool': ({ tool }, { settings }) => {
 *       if (tool.commands.some(({ program }) => program === settings.program)) {
 *         return { decision: 'deny', reason: 'Releases are frozen this week.' }
 *       }
 *     },
 *   },
 * })
 */
export function definePlugin<
  Settings extends v.ObjectEntries = Record<never, never>,
  Inputs extends Record<string, unknown> = Record<never, never>,
>(definition: PluginDefinition<Settings, Inputs>): Plugin {
  // The schemas that gave these types also check the values before any handler sees them.
  return definition as Plugin
}

/**
 * Makes an MCP tool apart from its plugin, with the types of its arguments inferred.
 *
 * @example
 * const shout = defineTool({
 *   description: 'Repeat a text in capitals.',
 *   input: { text: v.string() },
 *   run: ({ text }) => text.toUpperCase(),
 * })
 */
export function defineTool<Input extends v.ObjectEntries, Context = ToolContext>(
  tool: McpTool<Input, Context>,
): McpTool<Input, Context> {
  return tool
}

/** A hook for any event. */
export interface AnyHook extends HookOptions {
  run: (event: HookEvent, context: HookContext) => unknown
}

/** The plugin's hook for an event, whether it was written as a function or with options. */
export function findHook(plugin: Plugin, name: EventName): AnyHook | undefined {
  const hook: unknown = plugin.hooks?.[name]
  // The caller passes only events of this name, which the union of all hooks cannot express.
  return (typeof hook === 'function' ? { run: hook } : hook) as AnyHook | undefined
}
