import type { HostAnswer, Reply } from '../../core/host.ts'
import { jsonReply, refusal } from '../replies.ts'

/** Without an objection it names no permission, because `allow` is an approval. */
export function encode({ verdict, context, continue: followUp, message }: HostAnswer): Reply {
  if (!verdict) {
    return jsonReply({
      additional_context: context,
      followup_message: followUp,
      user_message: message,
    })
  }
  const { decision, reason } = verdict
  const stop =
    decision === 'block' ? { continue: false } : { permission: 'deny', agent_message: reason }
  return refusal({ ...stop, user_message: reason }, reason)
}
