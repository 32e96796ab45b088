import { findUnknownTables } from '../../config/unknown-tables.ts'
import type { Capabilities } from '../../core/host.ts'
import { notice, type Outcome } from '../../core/outcome.ts'
import { BUILTINS } from '../../plugins/index.ts'
import type { Home } from '../../system/home.ts'
import type { EventRun, PluginSource } from '../event-run.ts'
import { type HookFolder, tableNames } from '../hook-files/plugins.ts'
import { Lease } from '../hook-process/lease.ts'
import type { FolderName, Runtime } from '../runtime.ts'
import { builtinSource } from './builtins.ts'
import { hookFileSource } from './hook-files.ts'
import { importedSource } from './imported.ts'
import { oncePerEvent, type VersionedSource } from './once.ts'
import { overlaySource } from './overlays.ts'

export interface SourceOptions {
  capabilities: Capabilities
  /** The event's id comes from the host, so a second copy of it can be recognised. */
  canRepeat?: boolean
}

/** Every source of plugins, in the order they run. */
export function sourcesFor(
  runtime: Runtime,
  run: EventRun,
  options: SourceOptions,
): PluginSource[] {
  const { event } = run.invocation
  const lease = new Lease(runtime.pool)
  const once = (source: VersionedSource): PluginSource =>
    options.canRepeat ? oncePerEvent(source, event.id, runtime.dedupe) : source
  return [
    builtinSource(runtime, run),
    once(overlaySource(runtime.home, run, options.capabilities, () => pluginNames(runtime))),
    once(folderSource(runtime, run, 'user', lease, runtime.observeLater)),
    once(folderSource(runtime, run, 'project', lease, runtime.observeLater)),
    once(importedSource(runtime, run)),
  ]
}

export function folderSource(
  runtime: Runtime,
  run: EventRun,
  name: FolderName,
  lease: Lease,
  observeLater?: Runtime['observeLater'],
): VersionedSource {
  const { home } = runtime
  const { invocation } = run
  // A session hears of hooks that are off once, at its start. A trial has no start.
  const announces = invocation.event.name === 'session-start' || invocation.dryRun
  const folder =
    name === 'user'
      ? withTableCheck(home, runtime.userHooks, run)
      : runtime.projectHooks.at(invocation.event, { announces })
  const later = (outcome: Outcome): Promise<void> | undefined =>
    observeLater?.({ folder: name, invocation, outcome })
  return hookFileSource(run, { home, folder, lease, observeLater: observeLater && later })
}

/** Only once the user's plugins are loaded is it known which tables belong to nobody. */
function withTableCheck(home: Home, folder: HookFolder, { invocation }: EventRun): HookFolder {
  return {
    mayObserve: () => folder.mayObserve(),
    async load() {
      const { plugins, problems } = await folder.load()
      const unknown = findUnknownTables(home, invocation.config, tableNames(plugins))
      return {
        plugins,
        problems: [...problems, ...unknown.map((each) => notice('settings', each))],
      }
    },
  }
}

async function pluginNames({ userHooks }: Runtime): Promise<string[]> {
  const { plugins } = await userHooks.load()
  return ['belay', ...[...BUILTINS, ...plugins].flatMap(({ name }) => name ?? [])]
}
