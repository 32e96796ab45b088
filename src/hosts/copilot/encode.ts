import type { HostAnswer, HostEvent, Reply } from '../../core/host.ts'
import { jsonReply, refusal } from '../replies.ts'

export function encode(directive: HostAnswer, { env }: Omit<HostEvent, 'payload'>): Reply {
  const { verdict, context: additionalContext } = directive
  if (directive.continue) return jsonReply({ decision: 'block', reason: directive.continue })
  if (verdict?.decision === 'block') return jsonReply({ decision: 'block', reason: verdict.reason })

  const document = {
    permissionDecision: verdict?.decision,
    permissionDecisionReason: verdict?.reason,
    additionalContext,
    modifiedArgs: directive.input,
  }
  // Exit code 2 keeps the reason from the model. That is worth it only where a start-up file could
  // print a greeting, which would spoil the JSON and let the call run.
  const needsExitCode = verdict?.decision === 'deny' && env.BASH_ENV
  return needsExitCode ? refusal(document, verdict.reason) : jsonReply(document)
}
