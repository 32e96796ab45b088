import type { HookEvent } from '../core/events.ts'
import { isStopped, type Outcome } from '../core/outcome.ts'
import { now } from '../system/clock.ts'
import { type Composed, composeAnswer, toLogLines } from './answer.ts'
import type { Incoming } from './decode.ts'
import type { EventRun, PluginSource } from './event-run.ts'
import { linkCaller, nameOwnServer } from './mcp-caller.ts'
import { recordRun } from './record.ts'
import { commitPlugins } from './run-plugins.ts'
import type { Runtime } from './runtime.ts'
import { beginTurn, markContinued, withSessionState } from './session-state.ts'

export interface Committed extends Composed {
  event: HookEvent
  outcome: Outcome
}

/** Does everything that had to wait for the verdict, and works out what to tell the host. */
export async function commit(
  runtime: Runtime,
  incoming: Incoming,
  run: EventRun,
  sources: readonly PluginSource[],
  verdict: Outcome,
): Promise<Committed> {
  const { store } = runtime
  const { event } = run.invocation
  const { host, request } = incoming

  const outcome = await commitPlugins(run, sources, verdict)
  const goesAhead = !isStopped(outcome)
  const input = goesAhead ? await linkCaller(runtime, incoming, run) : undefined
  if (goesAhead && event.name === 'prompt') {
    await withSessionState(store, run, (state) => beginTurn(state, event), request.id)
  }
  if ('continued' in event && !event.continued && outcome.continuations.length > 0) {
    await withSessionState(store, run, (state) => markContinued(state, event), request.id)
  }
  nameOwnServer(store, incoming, run)
  await recordRun(runtime.jobsFor(event), run, outcome, now() - incoming.started)

  const reported = { ...outcome, reports: [...outcome.reports, ...run.reports.splice(0)] }
  const { answer, log } = await withSessionState(store, run, (state) =>
    composeAnswer(host, event, reported, state),
  )
  // Whatever went wrong in that last step is too late for the answer, but not for the log.
  log.push(...toLogLines(run.reports, event))
  return { event, outcome, answer: { ...answer, input: input ?? answer.input }, log }
}
