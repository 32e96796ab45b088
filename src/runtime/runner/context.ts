import { baseEnvironment } from '../../config/installation.ts'
import type { GitService } from '../../core/hook-context.ts'
import { fields } from '../../core/json.ts'
import { memoryService } from '../../plugins/memory/service.ts'
import { sessionsService } from '../../sessions/index.ts'
import { scrubText } from '../../store/scrub-text.ts'
import type { Store } from '../../store/store.ts'
import { currentBranch, runGit } from '../../system/git.ts'
import type { Home } from '../../system/home.ts'
import { isMcpServing } from '../../system/presence.ts'
import type { Services } from './runner.ts'
import type { Task } from './task.ts'

/** The part of a context that is the same for every plugin. */
export function servicesFor(home: Home, store: Store, task: Task): Services {
  const { event, config } = task
  const author = task.type === 'tool' ? task.caller : event
  return {
    settingsOf: (plugin) => structuredClone(fields(config.user.tables[plugin])),
    canCallTools: () => isMcpServing(home, event),
    memory: memoryService(store, { ...task, projectId: event.projectId, author }),
    sessions: sessionsService(home, store, event),
    git: gitService(home, event.worktree),
    redact: async (text) => scrubText(text),
  }
}

export function gitService(home: Home, worktree: string): GitService {
  return {
    run: (args) => runGit(worktree, args, { env: baseEnvironment(home) }),
    branch: () => currentBranch(worktree, { env: baseEnvironment(home) }),
  }
}
