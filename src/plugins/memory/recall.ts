import type { HookEvent } from '../../core/events.ts'
import type { Memory } from '../../core/memory.ts'
import type { BuiltinContext } from '../builtin.ts'
import { noteRead } from './last-read.ts'
import { Memories } from './memories.ts'
import { fromRow, type Row } from './memory.ts'
import { EVIDENCE, presentAll } from './present.ts'
import { recall } from './search/index.ts'

const MOST_RECALLED = 3
const MOST_PINNED = 8
const MOST_RESTORED = 6
const MOST_REMEMBERED_IDS = 300
const ROOM = { recall: 1300, pinned: 1100, lastSession: 450, restored: 1500 }

export const SUMMARY_REQUEST =
  'In the summary, keep the id of each recalled memory that still matters, beside its point. ' +
  'Mark each outcome or decision that has not been saved to memory as "not yet saved".'

/** What is worth saying to a prompt, which is usually nothing. */
export function recallFor(
  event: HookEvent<'prompt'>,
  context: BuiltinContext,
  inView: readonly string[] = [],
): string | undefined {
  const { session } = context.state
  const found = recall(new Memories(context.store, event.projectId), event.prompt, {
    limit: MOST_RECALLED,
    exceptIds: [...(session.get<string[]>('shown') ?? []), ...inView],
    // Until a compaction, the model still has this session's own turns in view.
    exceptSession: event.session,
    exceptSince: session.get<string>('compacted'),
  })
  const memories = found.map(({ memory }) => memory)
  if (memories.length === 0) return undefined
  markShown(context, memories, 'matched the prompt')
  const lines = presentAll(memories, event.prompt, ROOM.recall)
  return [`Recalled from earlier sessions. ${EVIDENCE}`, ...lines].join('\n')
}

/** Pinned notes, and where the last session left off. */
export function briefFor(
  event: HookEvent<'session-start'>,
  context: BuiltinContext,
): string | undefined {
  const memories = new Memories(context.store, event.projectId)
  if (event.reason === 'compact') {
    noteCompaction(context)
    return restore(event, context)?.text
  }
  if (event.reason === 'clear') context.state.session.delete('shown')
  const isFresh = event.reason === 'new' || event.reason === 'clear'
  return brief(memories, context, {
    title: 'Where the last session left off:',
    memories: isFresh ? lastOf(memories, event) : [],
    room: ROOM.lastSession,
  })?.text
}

/** From here on, what the model was shown or has said may be gone from its view. */
export function noteCompaction({ state: { session } }: BuiltinContext): void {
  const shown = session.get<string[]>('shown') ?? []
  session.update<string[]>('lost', (lost = []) => [...lost, ...shown])
  session.delete('shown')
  session.set('compacted', new Date().toISOString())
}

/** After a compaction, once: the pinned notes and what had been recalled. */
export function restore(event: HookEvent, context: BuiltinContext): Brief | undefined {
  const lost = context.state.session.get<string[]>('lost')
  if (!lost) return undefined
  context.onCommit(() => context.state.session.delete('lost'))
  const memories = new Memories(context.store, event.projectId)
  const recalled = [...new Set(lost)].flatMap((id) => memories.find(id) ?? [])
  return brief(memories, context, {
    title: 'Recalled before the compaction:',
    memories: recalled.filter(({ pinned }) => !pinned).slice(-MOST_RESTORED),
    room: ROOM.restored,
  })
}

interface Brief {
  text: string
  /** The memories in it. */
  ids: string[]
}

interface Section {
  title: string
  memories: Memory[]
  room: number
}

function brief(store: Memories, context: BuiltinContext, second: Section): Brief | undefined {
  const pinned = store.list({ limit: MOST_PINNED, pinned: true })
  const inView = new Set(context.state.session.get<string[]>('shown'))
  const lines: string[] = []
  for (const { title, memories, room } of [
    { title: 'Pinned:', memories: pinned, room: ROOM.pinned },
    second,
  ]) {
    const fresh = memories.filter(({ id, supersededBy }) => !supersededBy && !inView.has(id))
    if (fresh.length === 0) continue
    for (const { id } of fresh) inView.add(id)
    markShown(context, fresh, title.slice(0, -1).toLowerCase())
    lines.push(title, ...presentAll(fresh, '', room))
  }
  if (lines.length === 0) return undefined
  const text = [`From this project's memory. ${EVIDENCE}`, ...lines].join('\n')
  return { text, ids: [...inView] }
}

/** On commit, since the model never sees what was recalled for a prompt that is blocked. */
function markShown(context: BuiltinContext, memories: Memory[], reason: string): void {
  const ids = memories.map(({ id }) => id)
  context.onCommit(() => {
    context.record({ type: 'LOOKED', reason, memories: ids })
    noteRead(context.state.session, memories)
    context.state.session.update<string[]>('shown', (known = []) =>
      [...known, ...ids].slice(-MOST_REMEMBERED_IDS),
    )
  })
}

function lastOf({ database, project }: Memories, { session }: HookEvent): Memory[] {
  const query = `SELECT * FROM memories INDEXED BY memories_by_time
                 WHERE project = ? AND session != ? AND kind != 'lesson' AND superseded_by IS NULL
                 ORDER BY at DESC, seq DESC LIMIT 1`
  return database.all<Row>(query, project, session).map(fromRow)
}
