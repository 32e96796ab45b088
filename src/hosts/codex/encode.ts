import type { HostAnswer, HostEvent, Reply } from '../../core/host.ts'
import { jsonReply, refusal } from '../replies.ts'

/** Codex runs the tool if a denial has one key that it does not know, so nothing is added here. */
export function encode(directive: HostAnswer, { native }: Omit<HostEvent, 'payload'>): Reply {
  const { verdict, context, message: systemMessage } = directive
  if (verdict?.decision === 'block') {
    return refusal({ decision: 'block', reason: verdict.reason, systemMessage }, verdict.reason)
  }
  if (verdict) {
    const hookSpecificOutput = {
      hookEventName: native,
      permissionDecision: 'deny',
      permissionDecisionReason: verdict.reason,
    }
    return refusal({ hookSpecificOutput, systemMessage }, verdict.reason)
  }
  if (directive.continue) {
    return jsonReply({ decision: 'block', reason: directive.continue, systemMessage })
  }
  const hookSpecificOutput = context && { hookEventName: native, additionalContext: context }
  return jsonReply({ hookSpecificOutput, systemMessage })
}
