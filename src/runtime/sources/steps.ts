import { EFFECTS } from '../../core/answers.ts'
import type { Step } from '../../core/dispatch.ts'
import { type HookEvent, matches } from '../../core/events.ts'
import { HookFailure } from '../../core/failure.ts'
import type { Manifest } from '../../core/manifest.ts'
import { notice, type Outcome } from '../../core/outcome.ts'
import type { EventRun, PluginSource } from '../event-run.ts'
import { type Call, performInTime } from '../runner/call.ts'
import type { EventTask, TaskResult } from '../runner/task.ts'

export const OBSERVE_TIMEOUT_SECONDS = 5

/** A plugin, and the way to have it perform a task. */
export interface RunnablePlugin {
  manifest: Manifest
  call: (task: EventTask) => Call
  isBuiltin?: boolean
}

export function hasHook({ hooks }: Manifest, event: HookEvent): boolean {
  const hook = hooks[event.name]
  return hook !== undefined && matches(hook.match, event)
}

/** A source for plugins that are known beforehand. */
export function sourceOf(run: EventRun, plugins: readonly RunnablePlugin[]): PluginSource {
  return {
    open: async () => stepsFor(run, plugins),
    observe: (outcome) => observeWith(run, plugins, outcome),
  }
}

export function stepsFor(run: EventRun, plugins: readonly RunnablePlugin[]): Step[] {
  const task: EventTask = { ...run.invocation, type: 'hook' }
  return plugins
    .filter(({ manifest }) => hasHook(manifest, task.event))
    .map((plugin) => stepFor(run, plugin, task))
}

function stepFor(run: EventRun, plugin: RunnablePlugin, task: EventTask): Step {
  const { name: source, hooks } = plugin.manifest
  const { perform, prepare, stop } = plugin.call(task)
  const may = task.type === 'hook' ? EFFECTS[task.event.name] : []
  const runStep = async (): Promise<unknown> => {
    const result = await perform()
    collect(run, source, result)
    if (result.error !== undefined) throw new HookFailure('threw', result.error)
    if (result.hasCommit) run.commits.push(stepFor(run, plugin, { ...task, type: 'commit' }))
    return result.value
  }
  const { isBuiltin } = plugin
  return { ...hooks[task.event.name], source, may, isBuiltin, prepare, stop, run: runStep }
}

export async function observeWith(
  run: EventRun,
  plugins: readonly RunnablePlugin[],
  outcome: Outcome,
): Promise<void> {
  for (const { manifest, call } of plugins.filter(({ manifest }) => manifest.observes)) {
    const task: EventTask = { ...run.invocation, type: 'observe', outcome }
    const result = await performInTime(call(task), OBSERVE_TIMEOUT_SECONDS)
    collect(run, manifest.name, result)
    if (result.error) run.reports.push(notice(manifest.name, `its observe failed: ${result.error}`))
  }
}

function collect(run: EventRun, source: string, { warnings = [], entries = [] }: TaskResult): void {
  run.reports.push(...warnings.map((warning) => notice(source, warning)))
  run.entries.push(...entries)
}
