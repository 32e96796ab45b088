import type { EventData, Subagent } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { type Fields, list, text } from '../../core/json.ts'
import { preCompact, promptOf } from '../occurrence.ts'
import { toolOf } from './tools.ts'

export function decode(signal: HostEvent): Decoded | undefined {
  const { name, payload } = signal
  // A turn that was interrupted or failed has not ended, and must not be continued.
  if (name === 'turn-end' && (payload.status === 'aborted' || payload.status === 'error')) {
    return undefined
  }
  // On Windows a root is written as in a URL: `/c:/project`.
  const workspace = text(list(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '')
  const cwd = text(payload.cwd) ?? workspace
  const turn = text(payload.generation_id)
  const isOncePerTurn = name === 'prompt' || name === 'turn-end'
  return {
    data: occurrenceOf(signal, cwd),
    facts: { agent: subagentOf(payload), model: text(payload.model), turn },
    session: text(payload.conversation_id) ?? text(payload.session_id),
    cwd,
    workspace,
    // No payload says whether a person is there.
    attended: false,
    transcript: text(payload.transcript_path),
    dedupeKey: isOncePerTurn ? turn : text(payload.tool_use_id),
  }
}

function occurrenceOf({ name, native, payload }: HostEvent, cwd: string | undefined): EventData {
  switch (name) {
    case 'session-start':
      return { name, reason: 'new' }
    case 'prompt':
      return promptOf(payload.prompt)
    case 'pre-tool':
      return { name, tool: toolOf(native, payload, cwd) }
    case 'post-tool': {
      const status = native === 'postToolUseFailure' ? 'failed' : 'completed'
      const output = text(payload.error_message) ?? text(payload.tool_output)
      return { name, tool: toolOf(native, payload, cwd), status, output }
    }
    case 'pre-compact':
      return preCompact(payload.trigger)
    case 'turn-end':
    case 'subagent-stop': {
      const continued = typeof payload.loop_count === 'number' && payload.loop_count > 0
      return { name, reply: text(payload.summary), continued }
    }
    case 'cd':
      throw new Error('Cursor reports no change of folder')
    default:
      return { name }
  }
}

/** The end of a subagent may give only its type. */
function subagentOf(payload: Fields): Subagent | undefined {
  const type = text(payload.subagent_type)
  const id = text(payload.subagent_id) ?? type
  return id ? { id, type } : undefined
}
