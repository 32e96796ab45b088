import { hasImported } from '../../imported-hooks/hook.ts'
import { sessionsService } from '../../sessions/index.ts'
import type { EventRun } from '../event-run.ts'
import type { Runtime } from '../runtime.ts'
import type { VersionedSource } from './once.ts'

/** The hooks that were imported from Claude Code's settings. */
export function importedSource({ home, store }: Runtime, run: EventRun): VersionedSource {
  let version = ''
  return {
    version: () => version,

    async open() {
      if (!hasImported(home)) return []
      const { openImported } = await import('../../imported-hooks/open.ts')
      const { event, env, off } = run.invocation
      const sessions = sessionsService(home, store, event)
      const opened = openImported(home, { event, env, sessions, reports: run.reports }, off)
      version = opened.version
      return opened.steps
    },
  }
}
