import { lockWaitAt, withState } from '../../store/retry.ts'
import type { Store } from '../../store/store.ts'
import type { Home } from '../../system/home.ts'
import { servicesFor } from './context.ts'
import { Runner } from './runner.ts'

/** The runner on Belay's store. The server, its worker, the hook process and `testAgent` have one. */
export class PluginRunner extends Runner {
  constructor(home: Home, store: Store, { isForBuiltins = false } = {}) {
    super({
      // The settings of built-ins are checked at every event, whether or not they run.
      hasCheckedSettings: isForBuiltins,
      withState({ plugin, task, report }, work) {
        const { event, dryRun } = task
        const waitMs = lockWaitAt(task.type === 'tool' ? 'mcp' : task.event.name)
        return withState({ store, plugin, event, dryRun, waitMs, report }, work)
      },
      services(task) {
        const { event, config, transcript, off } = task
        const builtin = { home, store, projectId: event.projectId, config, transcript, off }
        return { ...servicesFor(home, store, task), ...(isForBuiltins && builtin) }
      },
    })
  }
}
