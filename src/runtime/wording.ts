// What the person reads, beside what the model is told. Each host shows them as its interface allows.
import { escapeLabels } from '../core/context.ts'
import type { EventName } from '../core/events.ts'
import type { HostVerdict } from '../core/host.ts'
import {
  describeReport,
  explainVerdict,
  type Outcome,
  type Part,
  type Reader,
  type Report,
} from '../core/outcome.ts'
import { clip, plain } from '../core/text.ts'
import { tidyReport } from '../store/log.ts'
import { redact } from '../store/redact.ts'
import { BELAY } from '../store/undelivered.ts'

const LONGEST_REASON = 6000
const LONGEST_MESSAGE = 2000

/** The program that the person has installed: Belay, or one plugin that was built with it. */
export interface Speaker {
  /** The name by which the person knows a source. */
  nameOf(source: string): string
  howToSwitchOff(source: string): string
  /** Goes with a denial. A model may read it too, so it shows no way around one. */
  howToFind?: string
}

export const BELAY_SPEAKER: Speaker = {
  nameOf: (source) => (isBelay(source) ? 'Belay' : `Belay ${source}`),
  howToSwitchOff: (source) => `run \`belay off ${source}\``,
  howToFind: '`belay plugin list` shows where that hook is.',
}

export function standaloneSpeaker(plugin: string): Speaker {
  return { nameOf: () => plugin, howToSwitchOff: () => 'switch that plugin off' }
}

export function wordMessage({ source, text }: Part, speaker: Speaker): string {
  return `${speaker.nameOf(source)}: ${clip(plain(text), LONGEST_MESSAGE)}`
}

export function wordReport(report: Report, event: EventName, speaker: Speaker): Part {
  const { source } = report
  if (report.id === 'notice') return { source, text: tidyReport(report.detail) }
  const text = tidyReport(describeReport(report, event))
  if (report.id !== 'hook-failed') return { source: BELAY, text }
  const remedy = `It was skipped. If it keeps failing, ${speaker.howToSwitchOff(source)}.`
  return { source: BELAY, text: `${text}\n${remedy}` }
}

/** For a host that shows the person the text with which a turn goes on. */
export function wordContinuation({ source, text }: Part, speaker: Speaker): string {
  return `${speaker.nameOf(source)}: ${escapeLabels(plain(text))}`
}

/** For any other host, where the agent would seem to go on for no reason. */
export function announceContinuation({ source }: Part): Part {
  return { source, text: 'Asked the agent to do one more thing before it stops.' }
}

export function wordVerdict(outcome: Outcome, speaker: Speaker): HostVerdict | undefined {
  const { verdict, reports } = outcome
  if (!verdict || verdict.decision === 'refuse') return undefined
  const { decision, by, passCode } = verdict
  const explain = (reason: string | undefined, reader?: Reader): string => {
    const words = explainVerdict({ ...verdict, reason }, reports, reader)
    // A hook chose its reason, but not what its error happens to quote.
    return clip(plain(reason ? words : redact(words)), LONGEST_REASON)
  }

  // On some hosts the model reads the summary too, and it may quote anybody's text.
  const own = verdict.summary ? escapeLabels(verdict.summary) : verdict.reason
  const why = explain(own, { name: speaker.nameOf(by), user: 'You' })
  const summary = decision === 'ask' ? why : `${own?.trim() ? 'Stopped by' : 'Stopped:'} ${why}`
  // No model reads a question, or why a prompt was blocked.
  if (decision !== 'deny') return { decision, reason: summary, summary }

  const heading = `${speaker.nameOf(BELAY)} stopped this call.`
  const advice = passCode ? ` ${explainPass(passCode)}` : ''
  return {
    decision,
    reason: `${heading}\n${explain(verdict.reason || own)}${advice}`,
    summary: [summary, remedyFor(outcome, speaker)].filter(Boolean).join('\n'),
    hasAdvice: Boolean(verdict.summary || passCode),
  }
}

/** A plugin's own summary says what can be done, and so does the account of a failure. */
function remedyFor(outcome: Outcome, speaker: Speaker): string | undefined {
  const { by = BELAY, passCode, summary } = outcome.verdict ?? {}
  if (passCode) return `To let it run once, send \`belay pass ${passCode}\` as your next prompt.`
  return summary || isRefusal(outcome) || isBelay(by) ? undefined : speaker.howToFind
}

/** A verdict already says that a question became a denial, or that a failure refused the event. */
export function isToldByVerdict({ id, source }: Report, outcome: Outcome): boolean {
  if (source !== outcome.verdict?.by) return false
  return id === 'hook-ask-denied' || (id === 'hook-failed' && isRefusal(outcome))
}

function isRefusal({ verdict, reports }: Outcome): boolean {
  const hasFailed = reports.some(({ id, source }) => id === 'hook-failed' && source === verdict?.by)
  return hasFailed && !verdict?.reason
}

function explainPass(code: string): string {
  return (
    `If it is really meant, ask the user to send \`belay pass ${code}\` as their next prompt, ` +
    'or to run that in their own terminal. Then repeat the call exactly.'
  )
}

function isBelay(source: string): boolean {
  return source.toLowerCase() === BELAY
}
