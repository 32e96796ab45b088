import type { HookEvent } from '../../core/events.ts'
import type { Capabilities } from '../../core/host.ts'

type Field =
  | 'hook_event_name'
  | 'session_id'
  | 'transcript_path'
  | 'cwd'
  | 'model'
  | 'effort'
  | 'prompt_id'
  | 'agent_id'
  | 'agent_type'
  // At the start of a session, a prompt, a change of folder and a compaction.
  | 'source'
  | 'prompt'
  | 'old_cwd'
  | 'new_cwd'
  | 'trigger'
  // Before and after a tool call.
  | 'tool_name'
  | 'tool_input'
  | 'tool_use_id'
  | 'tool_response'
  | 'error'
  | 'duration_ms'
  // When the agent waits for the user.
  | 'notification_type'
  // At the end of a turn or of a subagent.
  | 'last_assistant_message'
  | 'stop_hook_active'

/** The fields of Claude Code's hook payload that Belay reads. Their values may be anything. */
export type ClaudePayload = Partial<Record<Field, unknown>>

/** A payload for the event. Any tool in it is taken to be the shell, which the host calls `shell`. */
export function sampleClaudePayload(
  event: HookEvent,
  capabilities: Capabilities,
  shell: string,
): ClaudePayload {
  return {
    hook_event_name: capabilities[event.name]?.native[0],
    session_id: event.session,
    cwd: event.cwd,
    ...('prompt' in event && { prompt: event.prompt }),
    ...('reply' in event && { last_assistant_message: event.reply }),
    ...(event.name === 'turn-failed' && { error: event.reason }),
    ...('tool' in event && {
      tool_use_id: event.id,
      tool_name: shell,
      tool_input: { command: event.tool.command },
    }),
  }
}
