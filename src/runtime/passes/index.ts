// Where nobody can be asked, a question becomes a denial with a code. The user answers it by
// sending `belay pass CODE` as a prompt, or by running that in a terminal.
import type { Answer } from '../../core/answers.ts'
import type { Step } from '../../core/dispatch.ts'
import type { HookEvent } from '../../core/events.ts'
import type { State } from '../../core/hook-context.ts'
import { emptyOutcome, isStopped, type Outcome } from '../../core/outcome.ts'
import type { Store } from '../../store/store.ts'
import type { EventRun, PluginSource } from '../event-run.ts'
import { withOwnState } from '../session-state.ts'
import { findStop, grantPass, isPassed, noteStop, passCodeOf, spendPasses } from './stops.ts'

const SOURCE = 'belay'
/** The whole prompt, so that a pasted denial or "do not belay pass …" grants nothing. */
const TYPED = /^\s*`?belay\s+pass\s+([0-9a-f]+)`?\.?\s*$/i
const IN_COMMAND = /belay\s+pass\s+([0-9a-f]+)/gi
const AS_ARGUMENT = /"(?:\s|\\[nrt])*`?belay\s+pass\s+([0-9a-f]+)`?\.?(?:\s|\\[nrt])*"/gi

/** One event's dealings with passes. */
export class Passes implements PluginSource {
  readonly #store: Store
  readonly #run: EventRun
  /** More than one if there was a question both before and after a rewrite. */
  readonly #used = new Set<string>()

  constructor(store: Store, run: EventRun) {
    this.#store = store
    this.#run = run
  }

  /** Has a hook only for an event that names a code. */
  async open(): Promise<Step[]> {
    const { event } = this.#run.invocation
    const step = (run: Step['run']): Step => ({
      source: SOURCE,
      may: ['context', 'deny', 'message'],
      isBuiltin: true,
      run,
    })
    const typed = event.name === 'prompt' && typedCode(event)
    if (typed) return [step(() => this.#grant(typed, event))]
    const relayed = event.name === 'pre-tool' ? relayedCodes(event) : []
    return relayed.length > 0 ? [step(() => this.#refuseRelay(relayed))] : []
  }

  async coversCall(): Promise<boolean> {
    const { event } = this.#run.invocation
    if (event.name !== 'pre-tool') return false
    const code = passCodeOf(event)
    const isCovered = isPassed(await this.#withStops((state) => findStop(state, code)))
    if (isCovered) this.#used.add(code)
    return isCovered
  }

  /** Spends the pass of a call that goes ahead, or gives a code to one that could not be asked about. */
  async settle(outcome: Outcome): Promise<Outcome> {
    const { event } = this.#run.invocation
    const { verdict, runs, reports } = outcome
    if (event.name !== 'pre-tool') return outcome
    if (verdict?.decision === 'deny' && runs.at(-1)?.answer?.decision === 'ask') {
      const passCode = await this.#withStops((state) => noteStop(state, event))
      return { ...outcome, verdict: { ...verdict, passCode } }
    }
    if (isStopped(outcome) || this.#used.size === 0) return outcome
    if (await this.#withStops((state) => spendPasses(state, this.#used))) return outcome
    const reason = 'Another call has just used the pass for this one.'
    return { ...emptyOutcome(), runs, reports, verdict: { decision: 'deny', by: SOURCE, reason } }
  }

  /** Only in the session that was stopped, since an agent can start another with any prompt. */
  async #grant(code: string, { host, session }: HookEvent): Promise<Answer> {
    const stop = await this.#withStops((state) => findStop(state, code))
    if (stop?.host !== host || stop.session !== session) {
      const message = `No call of this session waits for the code ${code}. In a terminal, \`belay pass\` lists the open ones.`
      return { message, context: `Nothing was let through. ${message}` }
    }
    const grant = (): Promise<void> => this.#withStops((state) => grantPass(state, code))
    this.#run.commits.push({ source: SOURCE, may: [], isBuiltin: true, run: grant })
    return {
      message: `This may now run once: ${stop.call}`,
      context: `The user has let this call through once. Do not run \`belay pass\`, but repeat the call exactly: ${stop.call}`,
    }
  }

  /** What an agent schedules, or hands to another agent, comes back looking like a typed prompt. */
  async #refuseRelay(codes: string[]): Promise<Answer> {
    const isOpen = await this.#withStops((state) => codes.some((code) => findStop(state, code)))
    return isOpen
      ? { decision: 'deny', reason: 'Only the user can give a pass. Ask them in your reply.' }
      : {}
  }

  #withStops<Result>(work: (state: State) => Result): Promise<Result> {
    return withOwnState(this.#store, this.#run, ({ user }) => work(user))
  }
}

function typedCode({ prompt, origin, agent }: HookEvent<'prompt'>): string | undefined {
  return origin === 'human' && !agent ? TYPED.exec(prompt)?.[1]?.toLowerCase() : undefined
}

function relayedCodes({ tool }: HookEvent<'pre-tool'>): string[] {
  const input = tool.kind === 'other' ? JSON.stringify(tool.input ?? null) : ''
  const found = tool.command?.matchAll(IN_COMMAND) ?? input.matchAll(AS_ARGUMENT)
  return [...found].map(([, code = '']) => code.toLowerCase())
}
