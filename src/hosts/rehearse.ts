import type { HookEvent } from '../core/events.ts'
import type { Capabilities } from '../core/host.ts'
import type { Fields } from '../core/json.ts'

/** A payload in the snake-case dialect that most hosts speak. Any tool in it is the shell. */
export function rehearse(event: HookEvent, capabilities: Capabilities, shell: string): Fields {
  return {
    hook_event_name: capabilities[event.name]?.native[0],
    session_id: event.session,
    cwd: event.cwd,
    ...('prompt' in event && { prompt: event.prompt }),
    ...('reply' in event && { last_assistant_message: event.reply }),
    ...('tool' in event && {
      tool_use_id: event.id,
      tool_name: shell,
      tool_input: { command: event.tool.command },
    }),
  }
}
