// Context and messages that an event could not carry to the host, kept for the next one that can.
import type { State } from '../core/hook-context.ts'
import type { Part } from '../core/outcome.ts'
import { clip } from '../core/text.ts'
import { redact } from './redact.ts'
import { deleteSessionKeys } from './state.ts'
import type { Store } from './store.ts'

/** The name under which Belay keeps its own state. */
export const BELAY = 'belay'

const MOST_PARTS = 20
const LONGEST_TEXT = 10_000
const CONTEXT_KEY = 'waiting context '
const MESSAGE_KEY = 'waiting message '

type StoredPart = { source: string; text: string }
type Stored = { queued: StoredPart[]; taken?: StoredPart[] }

export interface Queue {
  add(parts: readonly Part[]): void
  take(): Part[]
}

/** A subagent has a context of its own, and so a queue of its own. */
export function undeliveredContext(session: State, agent = ''): Queue {
  return queueAt(session, CONTEXT_KEY + agent)
}

export function undeliveredMessages(session: State): Queue {
  return queueAt(session, MESSAGE_KEY)
}

/** For when a memory is forgotten, since the context may quote it. */
export function dropUndeliveredContext(store: Store): void {
  deleteSessionKeys(store, BELAY, CONTEXT_KEY)
}

function queueAt(state: State, key: string): Queue {
  return {
    add(parts) {
      if (parts.length === 0) return
      const added = parts.map(({ source, text }) => ({
        source,
        text: clip(redact(text), LONGEST_TEXT),
      }))
      state.update<Stored>(key, (stored) => ({
        queued: [...(stored?.queued ?? []), ...added].slice(-MOST_PARTS),
      }))
    },

    take() {
      if (!state.get<Stored>(key)?.queued.length) return []
      // Taken in one write, so that of two parallel events only one delivers them.
      const emptied = state.update<Stored>(key, (stored) => ({
        queued: [],
        taken: stored?.queued ?? [],
      }))
      return emptied.taken ?? []
    },
  }
}
