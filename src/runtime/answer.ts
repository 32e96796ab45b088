import { fitContext, label } from '../core/context.ts'
import type { HookEvent } from '../core/events.ts'
import type { State } from '../core/hook-context.ts'
import type { Host, HostAnswer } from '../core/host.ts'
import { fields } from '../core/json.ts'
import {
  describeReport,
  isStopped,
  notice,
  type Outcome,
  type Part,
  type Report,
} from '../core/outcome.ts'
import { type LogEntry, tidyReport } from '../store/log.ts'
import { type Queue, undeliveredContext, undeliveredMessages } from '../store/undelivered.ts'
import { isFirstTelling } from './session-state.ts'
import {
  announceContinuation,
  BELAY_SPEAKER,
  isToldByVerdict,
  wordContinuation,
  wordMessage,
  wordReport,
  wordVerdict,
} from './wording.ts'

export interface Composed {
  answer: HostAnswer
  /** Every report, in words, also those that the user has seen before. */
  log: LogEntry[]
}

/** Turns an outcome into what this host can be told now. What it cannot be told yet is kept. */
export function composeAnswer(
  { title, protocol }: Host,
  event: HookEvent,
  outcome: Outcome,
  state: State,
  speaker = BELAY_SPEAKER,
): Composed {
  const effects = protocol.capabilities[event.name]?.effects ?? []
  const reports = [...outcome.reports]
  const fit = (parts: Part[], wrap = label): string | undefined => {
    const { text, cut } = fitContext(parts, protocol.contextCap, wrap)
    const { size, unit } = protocol.contextCap
    const detail = `its text was cut or left out to fit ${title}'s ${size} ${unit}`
    reports.push(...cut.map(({ source }) => notice(source, detail)))
    return text || undefined
  }

  // With a denial the model gets only the reason, so context must wait for a later event.
  const takesContext = effects.includes('context') && !isStopped(outcome)
  const context = fit(
    deliver(undeliveredContext(state, event.agent?.id), outcome.context, takesContext),
  )
  const takesMessage = effects.includes('message')
  const mayContinue = 'continued' in event && !event.continued
  const continuations = mayContinue ? outcome.continuations : []
  const isShown = protocol.showsContinuation
  const continuation = fit(
    continuations,
    isShown ? (part) => wordContinuation(part, speaker) : label,
  )
  const announced = isShown || !takesMessage ? [] : continuations.map(announceContinuation)

  const unseen = reports
    .filter((report) => !isToldByVerdict(report, outcome))
    .map((report) => wordReport(report, event.name, speaker))
    .filter(({ source, text }) => isFirstTelling(state, `${source} ${text}`))
  const all = [...outcome.messages, ...announced, ...unseen]
  const messages = deliver(undeliveredMessages(state), all, takesMessage)

  const isRewritten = outcome.command && 'tool' in event && !isStopped(outcome)
  const answer: HostAnswer = {
    verdict: wordVerdict(outcome, speaker),
    context,
    continue: continuation,
    input: isRewritten ? fields(event.tool.input) : undefined,
    output: outcome.output?.text,
    env: Object.keys(outcome.env).length > 0 ? outcome.env : undefined,
    message: messages.map((part) => wordMessage(part, speaker)).join('\n') || undefined,
  }
  return { answer, log: toLogLines(reports, event) }
}

/** The reports in words, each once. */
export function toLogLines(reports: readonly Report[], event: HookEvent): Composed['log'] {
  const lines = new Map<string, LogEntry>()
  for (const report of reports) {
    const text = tidyReport(describeReport(report, event.name))
    const hook = { plugin: report.source, event: event.name, project: event.project }
    const isFailure = report.id === 'hook-failed'
    lines.set(text, isFailure ? { kind: 'failure', text, hook } : { kind: 'notice', text })
  }
  return [...lines.values()]
}

/** The parts to send now, after those that were waiting. If none can be sent, they join the queue. */
function deliver(queue: Queue, parts: Part[], canSend: boolean): Part[] {
  if (canSend) return [...queue.take(), ...parts]
  queue.add(parts)
  return []
}
