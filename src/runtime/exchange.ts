import { loadConfig } from '../config/index.ts'
import { ALL, isOff } from '../config/switches.ts'
import type { EntryDetails } from '../core/entry.ts'
import { messageOf } from '../core/errors.ts'
import type { HookEvent } from '../core/events.ts'
import { type Host, type HostAnswer, type Reply, SILENCE } from '../core/host.ts'
import type { Fields } from '../core/json.ts'
import { notice, type Outcome } from '../core/outcome.ts'
import type { State } from '../core/plugin.ts'
import { recordEvent } from '../sessions/index.ts'
import { log } from '../store/log.ts'
import { now } from '../system/clock.ts'
import { isOwnCall, tieCall } from './calls.ts'
import {
  beginTurn,
  endSession,
  markContinued,
  reopenSession,
  wasContinued,
} from './conversation.ts'
import { compose } from './directive.ts'
import type { Engine } from './engine.ts'
import { appendVariables, aside, traceOf } from './reply.ts'
import type { Request } from './request.ts'
import { switchesFor } from './switched.ts'
import { withState } from './with-state.ts'

export interface Arrival {
  host: Host
  event: HookEvent
  request: Request
  transcript: string | undefined
  /** When its payload had been read. */
  started: number
}

/** One decoded event, from the switches to the host's reply. */
export class Exchange {
  readonly #engine: Engine
  readonly #arrival: Arrival
  readonly #off: string[]
  readonly #warnings: string[]

  constructor(engine: Engine, arrival: Arrival) {
    const { event, request } = arrival
    const { off, warnings } = switchesFor(engine.home, event, request)
    this.#engine = engine
    this.#arrival = arrival
    this.#off = off
    this.#warnings = warnings
  }

  async answer(): Promise<Reply> {
    const { host, event, request } = this.#arrival
    if (this.#off.includes(ALL)) {
      // The MCP server may run in another folder, and learns only this way that Belay is off here.
      const input = await this.#tie()
      return input ? this.#encode({ input }) : SILENCE
    }
    if (!(await this.#admit())) return SILENCE
    if (event.name === 'session-start' || event.name === 'prompt') {
      await this.#engine.jobs
        .finishJoins(event.projectId)
        .catch((error) => this.#warnings.push(messageOf(error)))
    }

    const isTimed = Boolean(request.env.BELAY_DEBUG)
    const happenings: EntryDetails[] = []
    const options = { off: this.#off, happenings, isTimed, isMarked: event.id !== request.id }
    const outcome = await this.#engine.run(host, event, options)
    const input = outcome.verdict?.decision === 'deny' ? undefined : await this.#tie()
    await this.#record(outcome, happenings)
    outcome.reports.push(...this.#warnings.map((trouble) => notice('Belay', trouble)))
    const { directive, reports } = await this.#inSession(event.id, (state) =>
      compose(host, event, outcome, state),
    )
    if (directive.continue)
      await this.#inSession(request.id, (state) => markContinued(state, event))

    const reply = this.#encode({ ...directive, input })
    const failure = appendVariables(reply)
    if (failure) reports.push({ kind: 'failure', text: failure })
    if (isTimed) reports.push({ kind: 'debug', text: traceOf(event, outcome) })
    for (const report of reports)
      log(this.#engine.home, { ...report, host: host.id, session: event.session })
    return aside(
      reply,
      reports.map(({ text }) => text),
    )
  }

  /**
   * Keeps count of turns, and says whether plugins should see this event. It goes by the request's
   * id, since a host that repeats a stop to the byte must still be let go.
   */
  async #admit(): Promise<boolean> {
    const { event, request } = this.#arrival
    switch (event.name) {
      case 'turn-end':
      case 'subagent-stop':
        event.continued ||= await this.#inSession(request.id, (state) => wasContinued(state, event))
        return true
      case 'prompt':
        return await this.#inSession(request.id, (state) => beginTurn(state, event))
      case 'session-end':
        return await this.#inSession(request.id, (state) => endSession(state, event))
      case 'session-start':
        await this.#inSession(request.id, reopenSession)
        await this.#engine.jobs.sweep().catch((error) => this.#warnings.push(messageOf(error)))
        return true
      default:
        return true
    }
  }

  /** For a call of Belay's own tools, notes the caller. Returns its arguments if they are stamped. */
  async #tie(): Promise<Fields | undefined> {
    const { host, event, transcript } = this.#arrival
    const { home, store } = this.#engine
    try {
      if (event.name !== 'pre-tool' || !(await isOwnCall(home, host, event))) return undefined
      return await this.#inSession(event.id, () =>
        tieCall(store, host, event, { transcript, off: this.#off }),
      )
    } catch (error) {
      this.#warnings.push(`the caller could not be noted: ${messageOf(error)}`)
      return undefined
    }
  }

  async #record(outcome: Outcome, entries: EntryDetails[]): Promise<void> {
    const { event, started } = this.#arrival
    const { home, store } = this.#engine
    const config = loadConfig(home, event.worktree).value
    const added = [...outcome.context, ...outcome.continuations]
    await recordEvent(home, store, {
      event,
      outcome,
      entries,
      keepsTrail: !isOff(this.#off, 'audit'),
      keepsText: config.memory.capture && !isOff(this.#off, 'memory'),
      retention: config.audit,
      ms: now() - started,
      contextLength: added.reduce((sum, { text }) => sum + text.length, 0),
    }).catch((error) => {
      outcome.reports.push(notice('audit', `an entry could not be written: ${messageOf(error)}`))
    })
  }

  #encode(directive: HostAnswer): Reply {
    const { host, event, request } = this.#arrival
    return host.protocol.encode(directive, {
      name: event.name,
      native: request.native,
      env: request.env,
    })
  }

  #inSession<Result>(id: string, work: (state: State) => Result): Promise<Result> {
    const { host, session } = this.#arrival.event
    const options = { store: this.#engine.store, event: { id, host, session }, plugin: 'belay' }
    return withState(options, this.#warnings, (state) => work(state.session))
  }
}
