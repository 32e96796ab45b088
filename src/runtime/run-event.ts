import { loadConfig } from '../config/index.ts'
import { ALL } from '../config/switches.ts'
import type { HookEvent } from '../core/events.ts'
import type { Capabilities, Environment } from '../core/host.ts'
import { emptyOutcome, notice, type Outcome } from '../core/outcome.ts'
import { now } from '../system/clock.ts'
import type { Home } from '../system/home.ts'
import { type EventRun, startRun } from './event-run.ts'
import { recordRun } from './record.ts'
import { runAndCommit } from './run-plugins.ts'
import { withRuntime } from './runtime.ts'
import { sourcesFor } from './sources/index.ts'
import { readSwitches } from './switches.ts'

export interface RunOptions {
  capabilities: Capabilities
  env: Environment
  dryRun: boolean
}

/** Reads the settings and the switches that apply to an event. */
export function prepareRun(home: Home, event: HookEvent, options: RunOptions): EventRun {
  const { capabilities, env, dryRun } = options
  const { value: config, problems } = loadConfig(home, event.worktree)
  const { off, problem } = readSwitches(home, env, event)
  const effects = capabilities[event.name]?.effects ?? []
  const run = startRun({ event, config, env, off, effects, dryRun })
  if (problem) run.reports.push(notice('Belay', problem))
  run.reports.push(...problems.map((each) => notice('settings', each)))
  return run
}

/** Runs every plugin on an event that comes from a command and not from a host. */
export async function runEvent(
  home: Home,
  event: HookEvent,
  options: RunOptions,
): Promise<{ outcome: Outcome; off: readonly string[] }> {
  const run = prepareRun(home, event, options)
  const { off } = run.invocation
  if (off.includes(ALL)) return { outcome: emptyOutcome(), off }
  return await withRuntime(home, async (runtime) => {
    const started = now()
    const outcome = await runAndCommit(run, sourcesFor(runtime, run, options))
    if (!options.dryRun) await recordRun(runtime.background, run, outcome, now() - started)
    return { outcome: { ...outcome, reports: [...outcome.reports, ...run.reports] }, off }
  })
}
