import type { EventData } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { text } from '../../core/json.ts'
import { endingOf, preCompact, promptOf, sessionStart, subagentOf } from '../occurrence.ts'
import { snakeCased } from './dialects.ts'
import { postTool, toolOf } from './tools.ts'

export function decode(signal: HostEvent): Decoded | undefined {
  const { name, env } = signal
  const payload = snakeCased(signal.payload)
  const parent = text(payload.parent_agent_id)
  // A subagent's task and its answer also fire the hooks of a turn.
  if (parent && (name === 'prompt' || name === 'turn-end')) return undefined
  return {
    data: occurrenceOf({ ...signal, payload }),
    facts: { agent: subagentOf(payload) },
    session: parent ?? text(payload.session_id),
    cwd: text(payload.cwd),
    workspace: env.COPILOT_PROJECT_DIR,
    attended: false,
    transcript: text(payload.transcript_path),
    dedupeKey: markOf(payload.timestamp),
  }
}

/** One dialect counts milliseconds, and the other writes the same instant as a date. */
function markOf(timestamp: unknown): string | undefined {
  return typeof timestamp === 'number' ? new Date(timestamp).toJSON() : text(timestamp)
}

function occurrenceOf(signal: HostEvent): EventData {
  const { name, payload } = signal
  switch (name) {
    case 'session-start':
      return sessionStart(payload.source)
    case 'prompt':
      return promptOf(payload.prompt)
    case 'pre-tool':
      return { name, tool: toolOf(signal) }
    case 'post-tool':
      return postTool(signal)
    case 'pre-compact':
      return preCompact(payload.trigger)
    case 'turn-end':
    case 'subagent-stop': {
      const { reply = text(payload.response), continued } = endingOf(payload)
      return { name, reply, continued }
    }
    case 'subagent-start':
      return { name }
    default:
      return { name: 'session-end' }
  }
}
