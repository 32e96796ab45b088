import type { Effect } from './answers.ts'
import type { EntryDetails } from './entry.ts'
import type { EventBase } from './events.ts'
import type { Fields, Json } from './json.ts'
import type { MemoryService } from './memory.ts'
import type { Sessions } from './sessions.ts'

/**
 * A plugin's own keys and JSON values. Each write counts once, even if the event is retried.
 *
 * @example
 * const calls = state.session.update<number>('calls', (count = 0) => count + 1)
 */
export interface State {
  get<Value extends Json>(key: string): Value | undefined
  set(key: string, value: Json): void
  delete(key: string): void
  /** Changes a value atomically and returns it. `change` may run again if another event got in. */
  update<Value extends Json>(key: string, change: (current: Value | undefined) => Value): Value
}

/**
 * A plugin's state, in each scope.
 *
 * @example
 * state.project.set('last release', '2.4.0')
 */
export interface States {
  /** Dropped 30 days after it was last written. */
  session: State
  /** Shared by every session in every clone of the repository. */
  project: State
  user: State
  /** The plugin's state for another session. */
  ofSession(host: string, session: string): State
}

/**
 * Git, in the checkout of the event. It has no network, and runs none of the repository's hooks.
 *
 * @example
 * const subject = await git.run(['log', '-1', '--format=%s'])
 */
export interface GitService {
  /** Returns what git printed. Throws if git fails or does not answer in time. */
  run(args: readonly string[]): Promise<string>
  /** Nothing outside git, or on a detached HEAD. */
  branch(): Promise<string | undefined>
}

/**
 * What every hook gets as its second argument.
 *
 * @example
 * function countTurn(_: HookEvent, { state }: HookContext) {
 *   state.project.update<number>('turns', (count = 0) => count + 1)
 * }
 */
export interface HookContext<Settings = unknown> {
  /** The plugin's table in `config.toml`, checked against its schemas. */
  settings: Settings
  /** Another plugin's table, as the user wrote it. */
  settingsOf(plugin: string): Fields
  /** The agent's values for the plugin's `variables`. */
  env: Readonly<Record<string, string | undefined>>
  state: States
  /** The event comes from `belay fire`. Belay stores nothing, and the hook should change nothing. */
  dryRun: boolean
  /** What the host can apply at this event. */
  effects: readonly Effect[]
  /** Runs `work` after the verdict, unless the event was denied or blocked, or is a dry run. */
  onCommit(work: () => unknown): void
  /** Tells the user of a problem that does not spoil the answer. */
  report(warning: string): void
  /** Adds an entry to the session's record, and so to the audit trail. */
  record(entry: EntryDetails): void
  /** Whether Belay's MCP server runs for this project, so that the agent can call tools. */
  canCallTools(): boolean
  memory: MemoryService
  sessions: Sessions
  git: GitService
  /** Returns the text without its secrets and private parts. */
  redact(text: string): Promise<string>
}

/**
 * Who calls an MCP tool, as the call's `pre-tool` event told. The model has no say in it.
 *
 * @example
 * const name = (caller: Caller) => caller.agent?.type ?? caller.host
 */
export interface Caller extends EventBase {
  /** The path of the host's own transcript of the session. */
  transcript?: string
}

/**
 * What an MCP tool gets as its second argument. Its state and services are those of the caller.
 *
 * @example
 * const run = (_: object, { caller }: ToolContext) => `You are ${caller?.host ?? 'unknown'}.`
 */
export interface ToolContext<Settings = unknown> extends HookContext<Settings> {
  /** Absent if no hook announced the call. The project is then that of the server's folder. */
  caller: Caller | undefined
}
