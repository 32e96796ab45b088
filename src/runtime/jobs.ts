import type { HookEvent } from '../core/events.ts'
import type { TranscriptRow } from '../core/host.ts'
import { hostById } from '../hosts/index.ts'
import { isAttended, lastTurn } from '../hosts/transcripts.ts'
import type { Circumstances } from '../plugins/builtin.ts'
import { JOINERS } from '../plugins/joiners.ts'
import { finishJoins } from '../projects/join.ts'
import { sweepSessions } from '../store/state.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { type Ran, runBuiltin } from './builtins.ts'

/** Work that searches, reads a transcript or waits for a lock. The server gives it a thread. */
export interface Jobs {
  lastTurn(host: string, path: string, turn?: string): Promise<TranscriptRow>
  isAttended(host: string, path: string): Promise<boolean | undefined>
  runBuiltin(name: string, event: HookEvent, circumstances: Circumstances): Promise<Ran>
  sweep(): Promise<void>
  finishJoins(projectId: string): Promise<void>
}

export function localJobs(home: Home, store: Store): Jobs {
  return {
    async lastTurn(host, path, turn) {
      const { transcript } = hostById(host)
      return transcript ? lastTurn(transcript, path, turn) : {}
    },
    async isAttended(host, path) {
      const { transcript } = hostById(host)
      return transcript && isAttended(transcript, path)
    },
    runBuiltin: (name, event, circumstances) =>
      runBuiltin(name, event, { ...circumstances, home, store }),
    sweep: async () => sweepSessions(store),
    finishJoins: (projectId) => finishJoins(home, store, projectId, JOINERS),
  }
}
