import { type HostAnswer, type Reply, SILENCE } from '../core/host.ts'

/** One JSON document, or silence when it would say nothing. */
export function jsonReply(document: object): Reply {
  const json = JSON.stringify(document)
  return json === '{}' ? SILENCE : { ...SILENCE, stdout: `${json}\n` }
}

/**
 * A refusal on both channels. A greeting from a shell profile spoils the JSON, and a wrapper may
 * drop the exit code; either one alone still stops the call.
 */
export function refusal(document: object, reason: string): Reply {
  return { ...jsonReply(document), stderr: `${reason}\n`, exitCode: 2 }
}

/** For a host that hides why a call was denied, but shows a message. */
export function withDenialAsMessage(answer: HostAnswer): HostAnswer {
  const { verdict, message } = answer
  if (verdict?.decision !== 'deny') return answer
  return { ...answer, message: [verdict.summary, message].filter(Boolean).join('\n') || undefined }
}

/** For a host that shows why a call was denied, but hides the context beside it. */
export function withAdviceAsContext(answer: HostAnswer): HostAnswer {
  const { verdict } = answer
  if (!verdict?.summary) return answer
  const context = verdict.hasAdvice ? verdict.reason : answer.context
  return { ...answer, verdict: { ...verdict, reason: verdict.summary }, context }
}
