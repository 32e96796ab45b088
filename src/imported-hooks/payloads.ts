import type { HookEvent } from '../core/events.ts'
import type { Fields } from '../core/json.ts'
import { type ClaudeCall, toClaudeCalls } from './calls.ts'

const NOTIFICATIONS = {
  permission: {
    notification_type: 'permission_prompt',
    message: 'The agent needs your permission',
  },
  question: {
    notification_type: 'elicitation_dialog',
    message: 'The agent has a question for you',
  },
}

/** What Claude Code would send its hooks. A call that names several files gives one for each. */
export function toClaudePayloads(event: HookEvent): Fields[] {
  return detailsOf(event).map((details) => ({
    session_id: event.session,
    cwd: event.cwd,
    permission_mode: 'default',
    prompt_id: event.turn,
    model: event.model,
    agent_id: event.agent?.id,
    agent_type: event.agent?.type,
    ...details,
  }))
}

function detailsOf(event: HookEvent): Fields[] {
  const only = (hook_event_name: string, details: Fields = {}): Fields[] => [
    { hook_event_name, ...details },
  ]
  switch (event.name) {
    case 'session-start':
      return only('SessionStart', { source: event.reason === 'new' ? 'startup' : event.reason })
    case 'prompt':
      return only('UserPromptSubmit', { prompt: event.prompt })
    case 'pre-tool':
    case 'post-tool':
      return toClaudeCalls(event).map((call) => ({
        ...call,
        tool_use_id: event.tool.id ?? event.id,
        ...(event.name === 'pre-tool' ? { hook_event_name: 'PreToolUse' } : resultOf(event, call)),
      }))
    case 'waiting':
      return only('Notification', NOTIFICATIONS[event.reason])
    case 'pre-compact':
      return only('PreCompact', { trigger: event.trigger, custom_instructions: '' })
    case 'subagent-start':
      return only('SubagentStart')
    case 'subagent-stop':
    case 'turn-end':
      return only(event.name === 'turn-end' ? 'Stop' : 'SubagentStop', {
        stop_hook_active: event.continued,
        last_assistant_message: event.reply ?? '',
      })
    case 'turn-failed':
      return only('StopFailure', {
        error: event.reason === 'rate-limit' ? 'rate_limit' : 'unknown',
      })
    case 'session-end':
      return only('SessionEnd', { reason: 'other' })
    default:
      return []
  }
}

function resultOf({ status, output = '' }: HookEvent<'post-tool'>, call: ClaudeCall): Fields {
  if (status === 'failed') return { hook_event_name: 'PostToolUseFailure', error: output }
  return { hook_event_name: 'PostToolUse', tool_response: responseOf(call, output) }
}

function responseOf({ tool_name, tool_input }: ClaudeCall, output: string): unknown {
  const filePath = tool_input.file_path
  switch (tool_name) {
    case 'Bash':
      return { stdout: output, stderr: '', interrupted: false }
    case 'Read':
      return { type: 'text', file: { filePath, content: output } }
    case 'Write':
    case 'Edit':
      return { filePath, success: true }
    default:
      return tool_name.startsWith('mcp__') ? [{ type: 'text', text: output }] : { result: output }
  }
}
