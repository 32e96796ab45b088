import type { EventName } from '../core/events.ts'

interface Counterpart {
  name: EventName
  /** The payload's field that a matcher is compared with. Without one, a matcher is ignored. */
  matchedField?: string
  /** What that field can hold on another agent, unless the list is open. */
  values?: readonly string[]
}

const EVENTS = {
  SessionStart: { name: 'session-start', matchedField: 'source' },
  UserPromptSubmit: { name: 'prompt' },
  PreToolUse: { name: 'pre-tool', matchedField: 'tool_name' },
  PostToolUse: { name: 'post-tool', matchedField: 'tool_name' },
  PostToolUseFailure: { name: 'post-tool', matchedField: 'tool_name' },
  Notification: {
    name: 'waiting',
    matchedField: 'notification_type',
    values: ['permission_prompt', 'elicitation_dialog'],
  },
  PreCompact: { name: 'pre-compact', matchedField: 'trigger' },
  SubagentStart: { name: 'subagent-start', matchedField: 'agent_type' },
  SubagentStop: { name: 'subagent-stop', matchedField: 'agent_type' },
  Stop: { name: 'turn-end' },
  StopFailure: { name: 'turn-failed', matchedField: 'error', values: ['rate_limit', 'unknown'] },
  SessionEnd: { name: 'session-end', matchedField: 'reason', values: ['other'] },
} as const

export type ClaudeEvent = keyof typeof EVENTS

/** The events of Claude Code that Belay passes on from other agents. */
export const CLAUDE_EVENTS: Record<ClaudeEvent, Counterpart> = EVENTS

export function isClaudeEvent(name: string): name is ClaudeEvent {
  return Object.hasOwn(EVENTS, name)
}

/** The whole names that a matcher lists. Nothing if it is a regular expression. */
export function namesIn(matcher: string): string[] | undefined {
  if (!/^[\w|, -]+$/.test(matcher)) return undefined
  // `Task` is the earlier name of the tool `Agent`.
  return matcher.split(/[|,]/).map((name) => name.trim().replace(/^Task$/, 'Agent'))
}

/** Throws if the matcher is not a valid regular expression. */
export function isMatch(matcher: string, value: string): boolean {
  return namesIn(matcher)?.includes(value) ?? new RegExp(matcher).test(value)
}
