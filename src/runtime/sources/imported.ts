import { hasImported } from '../../imported-hooks/hook.ts'
import type { Home } from '../../system/home.ts'
import type { EventRun } from '../event-run.ts'
import type { VersionedSource } from './once.ts'

/** The hooks that were imported from Claude Code's settings. */
export function importedSource(home: Home, run: EventRun): VersionedSource {
  let version = ''
  return {
    version: () => version,

    async open() {
      if (!hasImported(home)) return []
      const { openImported } = await import('../../imported-hooks/open.ts')
      const { event, env, off } = run.invocation
      const opened = openImported(home, { event, env, reports: run.reports }, off)
      version = opened.version
      return opened.steps
    },
  }
}
