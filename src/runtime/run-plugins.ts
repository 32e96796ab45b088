import { type DispatchOptions, dispatch, type Step } from '../core/dispatch.ts'
import { messageOf } from '../core/errors.ts'
import { isStopped, notice, type Outcome, type Run } from '../core/outcome.ts'
import { now } from '../system/clock.ts'
import type { EventRun, PluginSource } from './event-run.ts'
import { afterRewrites, canRewrite, rewrite } from './rewrites.ts'

/** Runs each source's hooks in turn, until one stops the event. A new command starts them over. */
export async function runPlugins(
  run: EventRun,
  sources: readonly PluginSource[],
  hasPass?: DispatchOptions['hasPass'],
): Promise<Outcome> {
  const options = { ...dispatchOptions(run), hasPass }
  const deadline = now() + run.invocation.config.overlays.event_timeout * 1000
  const rewrites: Run[] = []
  let command: Outcome['command']
  for (;;) {
    const steps = stepsOf(run, sources, rewrites)
    const eventTimeout = (deadline - now()) / 1000
    const outcome = await dispatch(run.invocation.event.name, steps, { ...options, eventTimeout })
    if (!outcome.command) return { ...outcome, command, runs: [...rewrites, ...outcome.runs] }
    command = outcome.command
    rewrites.push(...outcome.runs.slice(-1))
    rewrite(run, command)
  }
}

/**
 * Does what waited for the verdict: the hooks' commits if the event goes ahead, then the observers.
 * A `refuse` hook whose commit fails still stops the event, so this returns the final outcome.
 */
export async function commitPlugins(
  run: EventRun,
  sources: readonly PluginSource[],
  verdict: Outcome,
): Promise<Outcome> {
  let outcome = verdict
  try {
    outcome = await runCommits(run, outcome)
    for (const source of sources) await source.observe?.(outcome).catch(reportTo(run))
  } finally {
    for (const source of sources) await source.close?.(outcome)
  }
  return { ...outcome, reports: [...outcome.reports, ...run.reports.splice(0)] }
}

/** Both stages, for an event that no host sent. */
export async function runAndCommit(
  run: EventRun,
  sources: readonly PluginSource[],
): Promise<Outcome> {
  return await commitPlugins(run, sources, await runPlugins(run, sources))
}

async function* stepsOf(
  run: EventRun,
  sources: readonly PluginSource[],
  rewrites: readonly Run[],
): AsyncGenerator<Step> {
  for (const source of sources) {
    const steps = (await source.open().catch(reportTo(run))) ?? []
    for (const step of steps) yield afterRewrites(step, rewrites)
  }
}

async function runCommits(run: EventRun, outcome: Outcome): Promise<Outcome> {
  const { event, dryRun } = run.invocation
  const hasAnswered = ({ source }: Step): boolean =>
    outcome.runs.some((each) => each.source === source && each.answer)
  const steps = run.commits.filter(hasAnswered)
  if (dryRun || isStopped(outcome) || steps.length === 0) return outcome

  const committed = await dispatch(event.name, steps, dispatchOptions(run))
  const reports = [...outcome.reports, ...committed.reports]
  if (!isStopped(committed)) return { ...outcome, reports }
  return { ...committed, runs: outcome.runs, messages: outcome.messages, reports }
}

function dispatchOptions({ invocation }: EventRun): DispatchOptions {
  const { event, effects, config } = invocation
  const possible = effects
    .filter((effect) => effect !== 'ask' || event.attended)
    .filter((effect) => effect !== 'command' || canRewrite(event))
  return {
    // Before a launch there is no session yet, which can therefore still be refused. At any other
    // event context applies, since it can wait for one that carries it.
    applies: event.name === 'pre-env' ? ['env', 'refuse'] : ['context', ...possible],
    now,
    eventTimeout: config.overlays.event_timeout,
    foldsCase: process.platform === 'win32',
    // Later hooks see the new output, so that none brings back what an earlier one took out.
    onOutput: (output) => Object.assign(event, { output }),
  }
}

function reportTo(run: EventRun): (error: unknown) => undefined {
  return (error) => void run.reports.push(notice('Belay', messageOf(error)))
}
