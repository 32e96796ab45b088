import { type EventData, START_REASONS, type Subagent } from '../core/events.ts'
import { type Fields, text } from '../core/json.ts'

/** Hosts call a new session `startup` or `new`, and agree on the other reasons. */
export function sessionStart(source: unknown): EventData {
  return { name: 'session-start', reason: START_REASONS.find((known) => known === source) ?? 'new' }
}

export function promptOf(prompt: unknown): EventData<'prompt'> {
  if (typeof prompt !== 'string') throw new Error('its prompt is not a string')
  return { name: 'prompt', prompt }
}

export function preCompact(trigger: unknown): EventData {
  return { name: 'pre-compact', trigger: trigger === 'manual' ? 'manual' : 'auto' }
}

export function subagentOf({ agent_id, agent_type }: Fields): Subagent | undefined {
  const id = text(agent_id)
  return id ? { id, type: text(agent_type) } : undefined
}

export function endingOf(payload: Fields): { reply?: string; continued: boolean } {
  return {
    reply: text(payload.last_assistant_message),
    continued: payload.stop_hook_active === true,
  }
}
