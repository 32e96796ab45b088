import { fitContext } from '../core/context.ts'
import type { HookEvent } from '../core/events.ts'
import type { State } from '../core/hook-context.ts'
import type { Host, HostAnswer } from '../core/host.ts'
import { fields } from '../core/json.ts'
import {
  describeReport,
  explainVerdict,
  isStopped,
  notice,
  type Outcome,
  type Part,
  type Report,
} from '../core/outcome.ts'
import { clip, plain } from '../core/text.ts'
import { type LogEntry, tidyReport } from '../store/log.ts'
import { redact } from '../store/redact.ts'
import { type Queue, undeliveredContext, undeliveredMessages } from '../store/undelivered.ts'
import { takeUnseen } from './session-state.ts'

const LONGEST_REASON = 6000
const LONGEST_MESSAGE = 2000

export interface Composed {
  answer: HostAnswer
  /** Every report, in words, also those that the user has seen before. */
  log: Pick<LogEntry, 'kind' | 'text'>[]
}

/** Turns an outcome into what this host can be told now. What it cannot be told yet is kept. */
export function composeAnswer(
  { title, protocol }: Host,
  event: HookEvent,
  outcome: Outcome,
  state: State,
): Composed {
  const effects = protocol.capabilities[event.name]?.effects ?? []
  const reports = [...outcome.reports]
  const fit = (parts: Part[]): string | undefined => {
    const { text, cut } = fitContext(parts, protocol.contextCap)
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
  const mayContinue = 'continued' in event && !event.continued
  const continuation = mayContinue ? fit(outcome.continuations) : undefined

  const log = toLogLines(reports, event)
  const texts = log.map(({ text }) => text)
  const unseen = takeUnseen(state, texts).map((text) => ({ source: 'belay', text }))
  const all = [...outcome.messages, ...unseen]
  const messages = deliver(undeliveredMessages(state), all, effects.includes('message'))

  const isRewritten = outcome.command && 'tool' in event && !isStopped(outcome)
  const answer: HostAnswer = {
    verdict: verdictOf(outcome),
    context,
    continue: continuation,
    input: isRewritten ? fields(event.tool.input) : undefined,
    output: outcome.output?.text,
    env: Object.keys(outcome.env).length > 0 ? outcome.env : undefined,
    message: messages.map(messageLine).join('\n') || undefined,
  }
  return { answer, log }
}

/** The reports in words, each once. */
export function toLogLines(reports: readonly Report[], event: HookEvent): Composed['log'] {
  const kinds = new Map<string, LogEntry['kind']>()
  for (const report of reports) {
    const text = tidyReport(describeReport(report, event.name))
    kinds.set(text, report.id === 'hook-failed' ? 'failure' : 'notice')
  }
  return [...kinds].map(([text, kind]) => ({ kind, text }))
}

/** The parts to send now, after those that were waiting. If none can be sent, they join the queue. */
function deliver(queue: Queue, parts: Part[], canSend: boolean): Part[] {
  if (canSend) return [...queue.take(), ...parts]
  queue.add(parts)
  return []
}

function messageLine({ source, text }: Part): string {
  return `${source}: ${clip(plain(text), LONGEST_MESSAGE)}`
}

function verdictOf({ verdict, reports }: Outcome): HostAnswer['verdict'] {
  if (!verdict || verdict.decision === 'refuse') return undefined
  const words = explainVerdict(verdict, reports)
  // A hook chose its reason, but not what its error happens to quote.
  const reason = verdict.reason ? words : redact(words)
  const remedy = verdict.passCode ? ` ${explainPass(verdict.passCode)}` : ''
  return { decision: verdict.decision, reason: clip(plain(reason), LONGEST_REASON) + remedy }
}

function explainPass(code: string): string {
  return (
    `If it is really meant, ask the user to send \`belay pass ${code}\` as their next prompt, ` +
    'or to run that in their own terminal. Then repeat the call exactly.'
  )
}
