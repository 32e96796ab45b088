import type { Variables } from '../../core/answers.ts'
import { type HostAnswer, type HostEvent, type Reply, SILENCE } from '../../core/host.ts'
import { quote } from '../../system/quote.ts'
import { jsonReply, refusal } from '../replies.ts'

export function encode(
  directive: HostAnswer,
  { name, native, env }: Omit<HostEvent, 'payload'>,
): Reply {
  const { verdict, message: systemMessage } = directive
  if (verdict?.decision === 'block') {
    return refusal({ decision: 'block', reason: verdict.reason, systemMessage }, verdict.reason)
  }
  // A turn is continued with context, because a block is shown to the user as an error.
  const additionalContext = insideReminder(directive.context ?? directive.continue)
  // Only plain output reaches the summary.
  if (name === 'pre-compact') return { ...SILENCE, stdout: additionalContext ?? '' }

  const hookSpecificOutput = (verdict || additionalContext) && {
    hookEventName: native,
    permissionDecision: verdict?.decision,
    permissionDecisionReason: verdict?.reason,
    additionalContext,
  }
  const document = { hookSpecificOutput, systemMessage }
  if (verdict?.decision === 'deny') return refusal(document, verdict.reason)
  if (!directive.env) return jsonReply(document)
  const append = { file: env.CLAUDE_ENV_FILE ?? '', text: exportsOf(directive.env) }
  return { ...jsonReply(document), append }
}

/** Claude Code wraps context in this tag, which the text must not end. The length is kept. */
function insideReminder(context: string | undefined): string | undefined {
  return context?.replace(/<(?=\/?system-reminder)/gi, '‹')
}

function exportsOf(variables: Variables): string {
  const lines = Object.entries(variables).map(([name, value]) =>
    value === null ? `unset ${name}` : `export ${name}=${quote(value)}`,
  )
  return `\n${lines.join('\n')}\n`
}
