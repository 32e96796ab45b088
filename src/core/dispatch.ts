import { type Answer, checkAnswer, type Effect, refusalAt, type Variables } from './answers.ts'
import type { EventName } from './events.ts'
import { HookFailure } from './failure.ts'
import { LONGEST_TIMEOUT_SECONDS } from './manifest.ts'
import { emptyOutcome, isStopped, type Outcome } from './outcome.ts'
import type { HookOptions } from './plugin.ts'

export const DEFAULT_TIMEOUT_SECONDS = 30

/** One hook, bound to one event. The dispatcher does not know where it runs. */
export interface Step extends HookOptions {
  source: string
  /** The answers that this hook may give. */
  may: readonly Effect[]
  /** It ships with Belay. Only its own timeout applies, so no setting or slow hook can leave it out. */
  isBuiltin?: boolean
  /** A wait that is not the hook's fault, such as for a process, and so not under its timeout. */
  prepare?: () => Promise<void> | undefined
  run: () => unknown
  /** Called when time is up. */
  stop?: () => void
}

export interface DispatchOptions {
  /** What can take effect at this event, on this host, with or without a person there. */
  applies: readonly (Effect | 'refuse')[]
  /** Milliseconds, from any origin. */
  now: () => number
  /** Seconds for all the steps together. */
  eventTimeout?: number
  /** Variables' names ignore case, as on Windows. */
  foldsCase?: boolean
  /** Whether the user has let this call through already, which answers every question about it. */
  hasPass?: () => Promise<boolean>
  /** Called before the next step, so that it can be shown the new output. */
  onOutput?: (output: string) => void
}

/** Runs the steps in order and combines their answers to the tightest. A new command ends the run. */
export async function dispatch(
  event: EventName,
  steps: Iterable<Step> | AsyncIterable<Step>,
  options: DispatchOptions,
): Promise<Outcome> {
  const { applies, now, eventTimeout = LONGEST_TIMEOUT_SECONDS } = options
  const outcome = emptyOutcome()
  const deadline = now() + eventTimeout * 1000
  for await (const step of steps) {
    const { source } = step
    const msLeft = (): number => (step.isBuiltin ? Infinity : deadline - now())
    let started = now()
    // A wait for a process is no part of the hook's own time.
    const run = (): unknown => {
      started = now()
      return step.run()
    }
    try {
      const answer = checkAnswer(await runInTime({ ...step, run }, msLeft), step.may)
      outcome.runs.push({ source, ms: now() - started, answer })
      const isPassed = answer.decision === 'ask' && (await options.hasPass?.())
      applyAnswer(outcome, step, isPassed ? { ...answer, decision: undefined } : answer, options)
    } catch (error) {
      const { cause, message: detail } = HookFailure.from(error)
      if (cause !== 'event-timeout') outcome.runs.push({ source, ms: now() - started })
      outcome.reports.push({ id: 'hook-failed', source, cause, detail })
      if (step.onFailure === 'refuse') applyRefusal(outcome, source, event, applies)
    }
    if (isStopped(outcome)) return { ...outcome, context: [], continuations: [], env: {} }
    if (outcome.command) break
  }
  return outcome
}

export async function runInTime(step: Step, msLeft: () => number): Promise<unknown> {
  const outOfTime = (): HookFailure =>
    new HookFailure('event-timeout', 'the event ran out of time (overlays.event_timeout)')
  if (msLeft() <= 0) throw outOfTime()
  const preparing = step.prepare?.()
  if (preparing) await within(preparing, msLeft(), step, outOfTime)

  const result = step.run()
  if (!(result instanceof Promise)) return result
  const ms = Math.min((step.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000, msLeft())
  const tooSlow = (): HookFailure => new HookFailure('timeout', `no answer in ${Math.round(ms)} ms`)
  return await within(result, ms, step, tooSlow)
}

function within<Value>(
  work: Promise<Value>,
  ms: number,
  step: Step,
  failure: () => HookFailure,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(failure())
      step.stop?.()
    }, ms)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

function applyAnswer(
  outcome: Outcome,
  { source, isBuiltin }: Step,
  answer: Answer,
  { applies, foldsCase, onOutput }: DispatchOptions,
): void {
  const takes = (effect: Effect): boolean => {
    if (!applies.includes(effect)) outcome.reports.push({ id: 'hook-not-applied', source, effect })
    return applies.includes(effect)
  }
  const { context, command, output, env, message, reason, summary } = answer
  let { decision } = answer
  if (decision === 'ask' && !applies.includes('ask')) {
    // What a built-in cannot do on a host is for `belay doctor` to say.
    if (!isBuiltin) outcome.reports.push({ id: 'hook-ask-denied', source })
    decision = 'deny'
  }
  // The first to ask keeps the question; any other decision ends the chain, and so outranks it.
  if (decision && takes(decision) && !(decision === 'ask' && outcome.verdict)) {
    outcome.verdict = { decision, by: source, reason, summary }
  }
  if (message) outcome.messages.push({ source, text: message })
  if (isStopped(outcome)) return
  if (context && takes('context')) outcome.context.push({ source, text: context })
  if (command && takes('command')) outcome.command = { source, text: command }
  if (output !== undefined && takes('output')) {
    outcome.output = { source, text: output }
    onOutput?.(output)
  }
  if (env && Object.keys(env).length > 0 && takes('env')) setVariables(outcome.env, env, foldsCase)
  if (answer.continue && takes('continue')) {
    outcome.continuations.push({ source, text: answer.continue })
  }
}

function setVariables(variables: Variables, later: Variables, foldsCase = false): void {
  for (const [name, value] of Object.entries(later)) {
    const isSame = (known: string): boolean =>
      foldsCase && known.toUpperCase() === name.toUpperCase()
    variables[Object.keys(variables).find(isSame) ?? name] = value
  }
}

function applyRefusal(
  outcome: Outcome,
  source: string,
  event: EventName,
  applies: DispatchOptions['applies'],
): void {
  const decision = refusalAt(event)
  if (decision && applies.includes(decision)) outcome.verdict = { decision, by: source }
  else outcome.reports.push({ id: 'hook-not-applied', source, effect: 'refuse' })
}
