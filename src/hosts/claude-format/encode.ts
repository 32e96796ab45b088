import type { HostAnswer, Reply } from '../../core/host.ts'
import type { Fields } from '../../core/json.ts'
import { jsonReply, refusal } from '../replies.ts'

/** Where a host reads a hook's output differently from Claude Code. */
export interface OutputDialect {
  /** For a host with no `permissionDecision`: the top-level `decision` that gives any verdict. */
  verdictDecision?: string
  /** The top-level `decision` that continues a turn, if it is not `block`. */
  continueDecision?: string
  /** The field for a call's new arguments. Without one they are not sent. */
  inputField?: string
  /** More fields for `hookSpecificOutput`. */
  extras?: Fields
  /** The fields of `hookSpecificOutput` are at the top level. */
  isFlat?: boolean
}

/** Encodes an answer as Claude Code's hook output. `native` is the host's name for the event. */
export function encodeClaudeFormat(
  answer: HostAnswer,
  native: string,
  dialect: OutputDialect = {},
): Reply {
  const { verdict, message: systemMessage } = answer
  const { verdictDecision, continueDecision = 'block' } = dialect
  if (verdict && (verdictDecision || verdict.decision === 'block')) {
    const { reason } = verdict
    return refusal({ decision: verdictDecision ?? 'block', reason, systemMessage }, reason)
  }
  if (answer.continue) {
    return jsonReply({ decision: continueDecision, reason: answer.continue, systemMessage })
  }
  const output = { ...hookSpecificOutput(answer, native, dialect), systemMessage }
  return verdict?.decision === 'deny' ? refusal(output, verdict.reason) : jsonReply(output)
}

/** For a host where only a refusal replaces a call's output, so that the model gets it as an error. */
export function encodeOutputAsError(
  { output, context, message }: HostAnswer,
  decision: string,
): Reply {
  const heading = 'The call has run. This is no error, but its output as a hook has changed it:'
  const reason = [heading, output, context].filter(Boolean).join('\n')
  return jsonReply({ decision, reason, systemMessage: message })
}

function hookSpecificOutput(
  { verdict, context, input }: HostAnswer,
  native: string,
  { inputField, extras, isFlat }: OutputDialect,
): object {
  const output = {
    permissionDecision: verdict?.decision,
    permissionDecisionReason: verdict?.reason,
    additionalContext: context,
    ...(inputField && { [inputField]: input }),
    ...extras,
  }
  if (!Object.values(output).some(Boolean)) return {}
  return isFlat ? output : { hookSpecificOutput: { hookEventName: native, ...output } }
}
