import { isOff } from '../../config/switches.ts'
import type { Step } from '../../core/dispatch.ts'
import type { EventName } from '../../core/events.ts'
import { HookFailure } from '../../core/failure.ts'
import type { Outcome } from '../../core/outcome.ts'
import { log } from '../../store/log.ts'
import type { Home } from '../../system/home.ts'
import type { EventRun } from '../event-run.ts'
import type { FilePlugin, HookFolder } from '../hook-files/plugins.ts'
import type { Lease } from '../hook-process/lease.ts'
import type { Result } from '../hook-process/protocol.ts'
import { pickVariables } from '../runner/task.ts'
import type { VersionedSource } from './once.ts'
import { hasHook, observeWith, type RunnablePlugin, stepsFor } from './steps.ts'

export interface HookFileOptions {
  home: Home
  folder: HookFolder
  lease: Lease
  /** Takes over the observers if the event was stopped before these hooks were loaded. */
  observeLater?: (outcome: Outcome) => Promise<void> | undefined
}

/** The plugins in a folder of hook files, which run in the hook process. */
export function hookFileSource(run: EventRun, options: HookFileOptions): VersionedSource {
  const { folder, lease, observeLater } = options
  const { event, env, off } = run.invocation
  let active: FilePlugin[] | undefined

  async function load(): Promise<FilePlugin[]> {
    const { plugins, problems } = await folder.load()
    run.reports.push(...problems)
    return plugins.filter(({ manifest }) => !isOff(off, manifest.name))
  }

  /** The hook process is sent only the variables that these plugins declare. */
  function narrowed(plugins: FilePlugin[]): EventRun {
    const declared = plugins.flatMap(({ manifest }) => manifest.variables ?? [])
    return { ...run, invocation: { ...run.invocation, env: pickVariables(env, declared) } }
  }

  function runnable(plugin: FilePlugin, follow: FilePlugin[] = []): RunnablePlugin {
    return {
      manifest: plugin.manifest,
      call(task) {
        const call = lease.call(task, plugin, task.type === 'hook' ? follow : [])
        return {
          ...call,
          perform: async () => logPrinted(options.home, plugin, await call.perform()),
        }
      },
    }
  }

  return {
    version: () => active?.map(({ key }) => key).join() ?? '',

    async open() {
      active = await load()
      const hooked = active.filter(({ manifest }) => hasHook(manifest, event))
      // The process runs ahead through its request, so that must hold nothing after a refusal.
      const blocker = hooked.find((plugin) => plugin.problem && refuses(plugin, event.name))
      const sound = hooked.slice(0, blocker && hooked.indexOf(blocker)).filter(isSound)
      const plugins = sound.map((plugin, index) => runnable(plugin, sound.slice(index + 1)))
      return [...stepsFor(narrowed(sound), plugins), ...(blocker ? [failingStep(blocker)] : [])]
    },

    async observe(outcome) {
      if (!active && observeLater) return folder.mayObserve() ? observeLater(outcome) : undefined
      active ??= await load()
      const observers = active.filter((plugin) => plugin.manifest.observes && isSound(plugin))
      const plugins = observers.map((plugin) => runnable(plugin))
      await observeWith(narrowed(observers), plugins, outcome)
    },

    close: () => lease.end(),
  }
}

function isSound({ problem }: FilePlugin): boolean {
  return problem === undefined
}

function refuses({ manifest }: FilePlugin, event: EventName): boolean {
  return manifest.hooks[event]?.onFailure === 'refuse'
}

function failingStep({ manifest, path, problem }: FilePlugin): Step {
  const run = (): never => {
    throw new HookFailure('not-run', `${path} no longer loads: ${problem}`)
  }
  return { source: manifest.name, may: [], onFailure: 'refuse', run }
}

export function logPrinted(home: Home, { manifest }: FilePlugin, result: Result): Result {
  if (!result.printed) return result
  log(home, { kind: 'output', text: `${manifest.name}: ${result.printed}` })
  const warning = `it printed something, which went to ${home.log}`
  return { ...result, warnings: [...(result.warnings ?? []), warning] }
}
