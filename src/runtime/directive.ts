import { fitContext } from '../core/context.ts'
import type { HookEvent } from '../core/events.ts'
import type { Host, HostAnswer } from '../core/host.ts'
import { describeReport, explainVerdict, notice, type Outcome, type Part } from '../core/outcome.ts'
import type { State } from '../core/plugin.ts'
import { clip, oneLine, plain } from '../core/text.ts'
import type { LogEntry } from '../store/log.ts'
import { redactPatterns } from '../store/secret-patterns.ts'
import { carries, deliverable, untold } from './conversation.ts'

const LONGEST_REASON = 6000
const LONGEST_MESSAGE = 2000
const LONGEST_REPORT = 600

export interface Composed {
  directive: HostAnswer
  /** Every report, in words, also those that the user has seen before. */
  reports: Pick<LogEntry, 'kind' | 'text'>[]
}

/** Turns an outcome into what this host can be told now. What it cannot be told yet is kept. */
export function compose(host: Host, event: HookEvent, outcome: Outcome, state: State): Composed {
  const effects = host.protocol.capabilities[event.name]?.effects ?? []
  const allReports = [...outcome.reports]
  const fit = (parts: Part[]): string | undefined => {
    const { text, cut } = fitContext(parts, host.protocol.contextCap)
    const { size, unit } = host.protocol.contextCap
    const detail = `its text was cut or left out to fit ${host.title}'s ${size} ${unit}`
    allReports.push(...cut.map(({ source }) => notice(source, detail)))
    return text || undefined
  }
  const take = (kind: 'context' | 'message', parts: Part[]): Part[] =>
    deliverable(state, event, kind, parts, carries(effects, kind, outcome))

  const context = fit(take('context', outcome.context))
  const mayContinue = 'continued' in event && !event.continued
  const continuation = mayContinue ? fit(outcome.continuations) : undefined

  const kinds = new Map<string, LogEntry['kind']>()
  for (const report of allReports) {
    const text = tidyReport(describeReport(report, event.name))
    kinds.set(text, report.id === 'hook-failed' ? 'failure' : 'notice')
  }
  const reports = [...kinds].map(([text, kind]) => ({ kind, text }))
  const fresh = untold(state, [...kinds.keys()]).map((text) => ({ source: 'belay', text }))
  const messages = take('message', [...outcome.messages, ...fresh])

  const directive: HostAnswer = {
    verdict: verdictOf(outcome),
    context,
    continue: continuation,
    env: Object.keys(outcome.env).length > 0 ? outcome.env : undefined,
    message: messages.map(messageLine).join('\n') || undefined,
  }
  return { directive, reports }
}

export function tidyReport(text: string): string {
  return clip(oneLine(redactPatterns(text)), LONGEST_REPORT)
}

function messageLine({ source, text }: Part): string {
  return `${source}: ${clip(plain(text), LONGEST_MESSAGE)}`
}

function verdictOf({ verdict, reports }: Outcome): HostAnswer['verdict'] {
  if (!verdict || verdict.decision === 'refuse') return undefined
  const words = explainVerdict(verdict, reports)
  // A hook chose its reason, but not what its error happens to quote.
  const reason = verdict.reason ? words : redactPatterns(words)
  return { decision: verdict.decision, reason: clip(plain(reason), LONGEST_REASON) }
}
