import type { Answer, Decision, Effect, Variables } from './answers.ts'
import type { EventName } from './events.ts'
import type { FailureCause } from './failure.ts'

/** A text, and the plugin it came from. */
export interface Part {
  source: string
  text: string
}

export interface Verdict {
  decision: Decision | 'refuse'
  by: string
  /** The hook's own words. Absent when it gave none, or when its failure is what refused. */
  reason?: string
  /** What the person reads in place of the reason. */
  summary?: string
  /** For a question that could not be asked: the code with which the user can let the call through. */
  passCode?: string
}

/** Something that did not go as a plugin meant it to, which the user is told of. */
export type Report = { source: string } & (
  | { id: 'hook-failed'; cause: FailureCause; detail: string }
  | { id: 'hook-not-applied'; effect: Effect | 'refuse' }
  | { id: 'hook-ask-denied' }
  | { id: 'notice'; detail: string }
)

export interface Run {
  source: string
  ms: number
  /** Absent when the run failed. */
  answer?: Answer
}

/**
 * What all the plugins' answers to one event come to.
 *
 * @example
 * const deniedBy = ({ verdict }: Outcome) => (verdict?.decision === 'deny' ? verdict.by : undefined)
 */
export interface Outcome {
  verdict?: Verdict
  /** The command line that will run, if a plugin has replaced it. */
  command?: Part
  /** What the model will see, if a plugin has replaced the call's output. */
  output?: Part
  context: Part[]
  continuations: Part[]
  messages: Part[]
  env: Variables
  reports: Report[]
  runs: Run[]
}

export function emptyOutcome(): Outcome {
  return { context: [], continuations: [], messages: [], env: {}, reports: [], runs: [] }
}

/** Whether the event will not go ahead. After a question it still may. */
export function isStopped({ verdict }: Outcome): boolean {
  return verdict !== undefined && verdict.decision !== 'ask'
}

export function notice(source: string, detail: string): Report {
  return { id: 'notice', source, detail }
}

export function describeReport(report: Report, event: EventName): string {
  switch (report.id) {
    case 'hook-failed':
      return `${report.source} failed at ${event} (${report.cause}): ${report.detail} [hook-failed]`
    case 'hook-not-applied':
      return `${report.source} answered ${event} with '${report.effect}', which cannot apply here [hook-not-applied]`
    case 'hook-ask-denied':
      return `${report.source} wanted to ask, but nobody can be asked here, so the call was denied [hook-ask-denied]`
    case 'notice':
      return `${report.source}: ${report.detail}`
  }
}

/** What a text calls the plugin and the user, which depends on who reads it. */
export interface Reader {
  name?: string
  user?: string
}

/** The words that go with a verdict. There always are some: a host may ignore a bare denial. */
export function explainVerdict(
  { by, reason }: Verdict,
  reports: readonly Report[],
  { name = by, user = 'The user' }: Reader = {},
): string {
  if (reason?.trim()) return `${name}: ${reason}`
  const failure = reports.find((report) => report.id === 'hook-failed' && report.source === by)
  if (failure?.id !== 'hook-failed') return `${name} objects to this, and gave no reason.`
  return (
    `${name} must check this first, and it failed (${failure.cause}): ${failure.detail}. ` +
    `${user} can mend that plugin, or switch it off with \`belay off\` or in the agent that has it.`
  )
}
