import { join } from 'node:path'
import type { EventBase } from '../../core/events.ts'
import { fields } from '../../core/json.ts'
import { normaliseRemote, remoteUrlOf } from '../../projects/remote.ts'
import { gitService } from '../../runtime/runner/context.ts'
import { Runner } from '../../runtime/runner/runner.ts'
import { scrubText } from '../../store/scrub-text.ts'
import type { Home } from '../../system/home.ts'
import { gitDirectoriesOf, type Place } from '../../system/project.ts'
import { statesIn } from './state.ts'

/** Where a built plugin keeps its state, and where its runtime keeps its own. */
export function foldersOf(home: Home, plugin: string): { plugin: string; own: string } {
  const folder = join(home.builtPlugins, plugin)
  return { plugin: join(folder, 'state'), own: join(folder, 'runtime') }
}

/** With no registry, clones are one project if they have the same remote. */
export function projectIdAt({ project, worktree }: Place): EventBase['projectId'] {
  const url = remoteUrlOf(gitDirectoriesOf(worktree).common)
  return url ? normaliseRemote(url) : project
}

export function standaloneRunner(home: Home, hasTools: boolean): Runner {
  return new Runner({
    withState: ({ plugin, task, report }, work) =>
      work(statesIn(foldersOf(home, plugin).plugin, task.event, report)),
    services: ({ config, event }) => ({
      settingsOf: (plugin) => structuredClone(fields(config.user.tables[plugin])),
      canCallTools: () => hasTools,
      git: gitService(home, event.worktree),
      redact: async (text) => scrubText(text),
      memory: absent('memory'),
      sessions: absent('sessions'),
    }),
  })
}

/** For a use that the build could not see. */
function absent<Service extends object>(name: string): Service {
  return new Proxy({} as Service, {
    get() {
      throw new Error(`a built plugin has no ${name} service`)
    },
  })
}
