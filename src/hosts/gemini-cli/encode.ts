import { type HostAnswer, type HostEvent, type Reply, SILENCE } from '../../core/host.ts'
import { jsonReply, refusal } from '../replies.ts'

/** With nothing on stdout, Gemini takes the error stream for the answer and shows it. */
const NOTHING_TO_SAY: Reply = { ...SILENCE, stdout: '{}\n' }

export function encode(directive: HostAnswer, { native }: Omit<HostEvent, 'payload'>): Reply {
  const { verdict, context, input, message: systemMessage } = directive
  if (verdict) {
    return refusal({ decision: 'deny', reason: verdict.reason, systemMessage }, verdict.reason)
  }
  if (directive.continue) {
    return jsonReply({ decision: 'deny', reason: directive.continue, systemMessage })
  }
  if (!context && !input && !systemMessage) return NOTHING_TO_SAY
  const hookSpecificOutput = (context || input) && {
    hookEventName: native,
    additionalContext: context,
    tool_input: input,
  }
  return jsonReply({ hookSpecificOutput, systemMessage })
}
