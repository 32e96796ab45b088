import { isOff } from '../../config/switches.ts'
import { manifestOf } from '../../core/manifest.ts'
import { notice } from '../../core/outcome.ts'
import { checkBuiltinSettings, enabledBuiltins } from '../../plugins/index.ts'
import type { EventRun, PluginSource } from '../event-run.ts'
import type { Runtime } from '../runtime.ts'
import { observeWith, type RunnablePlugin, stepsFor } from './steps.ts'

export function builtinSource(runtime: Runtime, run: EventRun): PluginSource {
  const { event, config, off } = run.invocation
  const jobs = runtime.jobsFor(event)
  const plugins = enabledBuiltins(config)
    .filter(({ name }) => !isOff(off, name))
    .map(
      (plugin): RunnablePlugin => ({
        manifest: manifestOf(plugin),
        call: (task) => ({ perform: () => jobs.performBuiltin(plugin.name, task) }),
        isBuiltin: true,
      }),
    )
  return {
    async open() {
      run.reports.push(...checkBuiltinSettings(config).map((each) => notice('settings', each)))
      return stepsFor(run, plugins)
    },
    observe: (outcome) => observeWith(run, plugins, outcome),
  }
}
