import type { Decoded, HostAnswer, HostEvent, Reply } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { decodeClaudeFormat, type ToolDialect } from '../claude-format/decode.ts'
import type { ClaudePayload } from '../claude-format/payload.ts'
import { jsonReply, refusal } from '../replies.ts'
import type { ClientFacts } from './contract.ts'

/**
 * Decodes what a client sent. The host first translates its own part of the payload, such as a
 * tool call, to Claude Code's fields. All else comes from the client's facts.
 */
export function decodeInProcess(event: HostEvent, tools: ToolDialect): Decoded {
  const client: Partial<Record<keyof ClientFacts, unknown>> = fields(event.payload.belay)
  const payload: ClaudePayload = {
    session_id: client.root ?? client.session,
    cwd: client.directory,
    model: client.model,
    prompt_id: client.turn,
    agent_id: client.root ? client.session : undefined,
    agent_type: client.agent,
    source: client.resumed ? 'resume' : 'new',
    prompt: client.prompt,
    trigger: client.manual ? 'manual' : 'auto',
    last_assistant_message: client.reply,
    stop_hook_active: client.continued,
    ...event.payload,
  }
  const decoded = decodeClaudeFormat({ ...event, payload }, tools)
  return {
    ...decoded,
    facts: { ...decoded.facts, origin: client.automated ? 'automated' : undefined },
    workspace: text(client.directory),
    attended: client.attended === true,
    // A tool that throws is reported only once the model has its error.
    lacks: client.failed ? ['output'] : [],
    dedupeKey: text(payload.tool_use_id),
  }
}

/** The reader is Belay's own client, so the answer is sent as it is. */
export function encodeInProcess(answer: HostAnswer): Reply {
  return answer.verdict ? refusal(answer, answer.verdict.reason) : jsonReply(answer)
}
