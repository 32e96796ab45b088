import type { Setting } from '../../core/entry.ts'
import { clip } from '../../core/text.ts'
import { activityDatabase } from '../../plugins/audit/activity.ts'
import { identityDatabase, statusesBy } from '../../plugins/identity/accounts.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import { REPLY_MARK } from '../../plugins/memory/turns.ts'
import type { Store } from '../../store/store.ts'
import type { Step } from '../shapes.ts'

const MOST_STATUSES = 2000
const LONGEST_TEXT = 1200

/** A step whose text is read only if it is on the page. */
export interface Beat {
  at: number
  read(): Step
}

interface MomentRow {
  at: number
  request: string
  event: string
  agent: string | null
}

/** What a session did besides its entries in the trail: prompts, replies, subagents and statuses. */
export class Story {
  /** Oldest first. */
  readonly beats: Beat[]
  readonly #memories: Memories
  /** The id of the captured turn, by the request that began or ended it. */
  readonly #turns = new Map<string, string>()

  constructor(store: Store, memories: Memories, host: string, session: string) {
    this.#memories = memories
    // A moment is noted once it is answered, and belongs before the entries that it caused.
    const moments = activityDatabase(store).all<MomentRow>(
      `SELECT at - ms - 1 AS at, request, event, agent FROM moments
       WHERE session = ? AND host = ? AND event NOT IN ('pre-tool', 'post-tool', 'pre-env', 'cd')
       ORDER BY 1`,
      ...[session, host],
    )
    this.#pairWithTurns(moments, session)
    this.beats = [
      ...moments.map((moment) => ({ at: moment.at, read: () => this.#stepOf(moment) })),
      ...statusesOf(store, session),
    ].sort((a, b) => a.at - b.at)
  }

  /** What was asked and answered in the turn that the request began or ended, if it was captured. */
  turnOf(request: string): { prompt?: string; reply?: string } {
    const id = this.#turns.get(request)
    const [prompt, ...rest] = (id && this.#memories.find(id)?.text.split(REPLY_MARK)) || []
    return { prompt, reply: rest.join(REPLY_MARK) }
  }

  #stepOf({ at, request, event, agent }: MomentRow): Step {
    const { prompt, reply } = this.turnOf(request)
    const text = event === 'prompt' ? prompt : reply
    return {
      kind: 'moment',
      at,
      event,
      agent: agent ? nameOf(JSON.parse(agent)) : undefined,
      text: text && clip(text, LONGEST_TEXT),
    }
  }

  /** A turn is captured as it ends, so it belongs to the last prompt and the last stop before it. */
  #pairWithTurns(moments: readonly MomentRow[], session: string): void {
    const turns = this.#memories.database.all<{ id: string; at: string }>(
      `SELECT id, at FROM memories INDEXED BY memories_by_session
       WHERE session = ? AND project = ? AND kind = 'turn' ORDER BY at DESC`,
      ...[session, this.#memories.project],
    )
    for (const event of ['prompt', 'turn-end']) {
      const open = moments.filter((moment) => moment.event === event && !moment.agent)
      for (const { id, at } of turns) {
        while ((open.at(-1)?.at ?? 0) > Date.parse(at)) open.pop()
        const moment = open.at(-1)
        if (moment) this.#turns.set(moment.request, id)
      }
    }
  }
}

export function nameOf(agent: Setting['agent']): string | undefined {
  return agent && (agent.type ?? agent.id)
}

function statusesOf(store: Store, session: string): Beat[] {
  const statuses = statusesBy(identityDatabase(store), 'session', session, MOST_STATUSES)
  return statuses.map(({ createdAt, text, agentType }) => {
    const at = Date.parse(createdAt)
    return { at, read: () => ({ kind: 'status', at, text, agent: agentType }) }
  })
}
