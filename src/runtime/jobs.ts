import type { TranscriptRow } from '../core/host.ts'
import { hostById } from '../hosts/index.ts'
import { lastTurn } from '../hosts/transcripts.ts'
import { BUILTINS } from '../plugins/index.ts'
import { JOINERS } from '../plugins/joiners.ts'
import { finishJoins } from '../projects/join.ts'
import { type EventRecord, recordEvent } from '../sessions/index.ts'
import { sweepSessions } from '../store/state.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { PluginRunner } from './runner/index.ts'
import type { Task, TaskResult } from './runner/task.ts'

/** Work that may search, read a transcript or wait for a lock. The server has a thread for it. */
export interface Jobs {
  performBuiltin(name: string, task: Task): Promise<TaskResult>
  record(record: EventRecord): Promise<void>
  lastTurn(host: string, path: string, turn?: string): Promise<TranscriptRow>
  sweep(): Promise<void>
  finishJoins(projectId: string): Promise<void>
}

export function localJobs(home: Home, store: Store): Jobs {
  const runner = new PluginRunner(home, store, { isForBuiltins: true })
  return {
    async performBuiltin(name, task) {
      const plugin = BUILTINS.find((each) => each.name === name)
      return plugin ? await runner.perform(plugin, task) : {}
    },
    record: (record) => recordEvent(home, store, record),
    async lastTurn(host, path, turn) {
      const { transcript } = hostById(host)
      return transcript ? lastTurn(transcript, path, turn) : {}
    },
    sweep: async () => sweepSessions(store),
    finishJoins: (projectId) => finishJoins(home, store, projectId, JOINERS),
  }
}
