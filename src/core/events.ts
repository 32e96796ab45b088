import type { Command } from './command.ts'

export const EVENT_NAMES = [
  'pre-env',
  'session-start',
  'prompt',
  'pre-tool',
  'post-tool',
  'waiting',
  'cd',
  'pre-compact',
  'subagent-start',
  'subagent-stop',
  'turn-end',
  'turn-failed',
  'session-end',
] as const

/**
 * The name of an event, which is the same on every host.
 *
 * @example
 * const name: EventName = 'pre-tool'
 */
export type EventName = (typeof EVENT_NAMES)[number]

export const TOOL_KINDS = [
  'read',
  'edit',
  'delete',
  'move',
  'search',
  'execute',
  'think',
  'fetch',
  'switch_mode',
  'other',
] as const

/**
 * What a tool does, in the same words on every host.
 *
 * @example
 * const writing: ToolKind[] = ['edit', 'delete', 'move']
 */
export type ToolKind = (typeof TOOL_KINDS)[number]

export const START_REASONS = ['new', 'resume', 'clear', 'compact', 'fork'] as const
export type StartReason = (typeof START_REASONS)[number]

export const WAIT_REASONS = ['permission', 'question'] as const
export type WaitReason = (typeof WAIT_REASONS)[number]

/** An interruption by the user is `other`. */
export const FAILURE_REASONS = ['rate-limit', 'other'] as const
export type FailureReason = (typeof FAILURE_REASONS)[number]

export type Origin = 'human' | 'automated'

/**
 * One call of a tool by the agent.
 *
 * @example
 * const runsGit = (tool: Tool) => tool.commands.some(({ program }) => program === 'git')
 */
export interface Tool {
  kind: ToolKind
  /** The host's own name for the tool. */
  name: string
  /** The arguments, in the host's own shape. */
  input: unknown
  /** The host's id for this call, where it has one. */
  id?: string
  /** The command line, for a shell tool. */
  command?: string
  /** What that line would run. Empty for any other tool. */
  commands: Command[]
  /** The absolute paths that the call reads, searches or changes. */
  paths: string[]
  mcp?: { server: string; tool: string }
}

export interface Subagent {
  id: string
  type?: string
}

/** What every event has. */
export interface EventBase {
  /** The same for a retry of this event, and for a second registration of the hook. */
  id: string
  host: string
  session: string
  cwd: string
  /** The repository's main checkout, which its worktrees share; outside git, the start folder. */
  project: string
  /** Names the repository itself, so it survives a rename and is the same in every clone here. */
  projectId: string
  /** The top of the checkout that the agent works in. */
  worktree: string
  /** Whether a person is there to be asked. */
  attended: boolean
  /** Set inside a subagent. */
  agent?: Subagent
  model?: string
  effort?: string
  turn?: string
  origin?: Origin
}

interface Ending {
  reply?: string
  /** This turn has been continued already, so `continue` will have no effect. */
  continued: boolean
}

/** What each event has besides. */
export interface EventDetails {
  'pre-env': unknown
  'session-start': { reason: StartReason }
  prompt: { prompt: string }
  'pre-tool': { tool: Tool }
  'post-tool': {
    tool: Tool
    status: 'completed' | 'failed' | 'unknown'
    output?: string
    /** How long the tool ran, without any wait for approval. Not every host says. */
    durationMs?: number
  }
  waiting: { reason: WaitReason }
  cd: { previous: string }
  'pre-compact': { trigger: 'manual' | 'auto' }
  'subagent-start': unknown
  'subagent-stop': Ending
  'turn-end': Ending & { prompt?: string }
  'turn-failed': { reason: FailureReason }
  'session-end': unknown
}

/** An event's name with its details. */
export type EventData<Name extends EventName = EventName> = {
  [Each in Name]: { name: Each } & EventDetails[Each]
}[Name]

/**
 * What a hook gets as its first argument. Each hook has a copy of its own.
 *
 * @example
 * const isQuestion = ({ prompt }: HookEvent<'prompt'>) => prompt.endsWith('?')
 */
export type HookEvent<Name extends EventName = EventName> = EventBase & EventData<Name>

export function isEventName(name: string): name is EventName {
  return EVENT_NAMES.some((known) => known === name)
}

const MATCH_VALUES = {
  'session-start': START_REASONS,
  'pre-tool': TOOL_KINDS,
  'post-tool': TOOL_KINDS,
}
export type MatchValues = typeof MATCH_VALUES

/** The values that a hook's `match` may list. Nothing for an event that takes no `match`. */
export function matchValuesAt(name: EventName): readonly string[] | undefined {
  return MATCH_VALUES[name as keyof MatchValues]
}

export function matches(match: readonly string[] | undefined, event: EventData): boolean {
  if (match === undefined) return true
  if ('tool' in event) return match.includes(event.tool.kind)
  return event.name === 'session-start' && match.includes(event.reason)
}
