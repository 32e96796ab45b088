import type { HookEvent } from '../../core/events.ts'
import type { Memory } from '../../core/memory.ts'
import { clip, count, oneLine } from '../../core/text.ts'
import type { BuiltinContext } from '../builtin.ts'
import { isUnattended } from './capture.ts'
import { noteRead } from './last-read.ts'
import { latestWork } from './latest-work.ts'
import { Memories } from './memories.ts'
import { listToldPins } from './pins.ts'
import { EVIDENCE, presentAll } from './present.ts'
import { redactMemory } from './scrub.ts'
import { recall } from './search/index.ts'
import { withoutBoilerplate } from './turns.ts'

const MOST_RECALLED = 2
const MOST_RESTORED = 4
const MOST_REMEMBERED_IDS = 300
const ROOM_FOR_PINNED = 1100
/** Characters for each memory. */
const ROOM = { recalled: 400, latest: 230, restored: 230 }
const LONGEST_TITLE = 40

/** What the agent is told, and the memories in it. */
export interface Told {
  text: string
  memories: Memory[]
}

export const SUMMARY_REQUEST =
  'In the summary, keep the id of each recalled memory that still matters, beside its point. ' +
  'Mark each outcome or decision that has not been saved to memory as "not yet saved".'

/** What is worth saying to a prompt, which is usually nothing. */
export async function recallFor(
  event: HookEvent<'prompt'>,
  context: BuiltinContext,
  inView: readonly Memory[] = [],
): Promise<Told | undefined> {
  if (event.origin === 'automated') return undefined
  const { session } = context.state
  const isLaterPrompt = session.get<boolean>('prompted') ?? false
  if (!isLaterPrompt) context.onCommit(() => session.set('prompted', true))
  const prompt = withoutOwnPath(withoutBoilerplate(event.prompt, event.host), event)
  const found = recall(new Memories(context.store, event.projectId), prompt, {
    limit: MOST_RECALLED,
    exceptIds: [...(session.get<string[]>('shown') ?? []), ...inView.map(({ id }) => id)],
    // Until a compaction, the model still has this session's own turns in view.
    exceptSession: event.session,
    exceptSince: session.get<string>('compacted'),
    branch: await context.git.branch().catch(() => undefined),
    isLaterPrompt,
  })
  const memories = found.map(({ memory }) => memory).sort((a, b) => a.at.localeCompare(b.at))
  if (memories.length === 0) return undefined
  markShown(context, memories, 'matched the prompt')
  const order = memories.length > 1 ? ', oldest first' : ''
  const lines = presentAll(memories, prompt, memories.length * ROOM.recalled, event.worktree)
  const text = [`Recalled from earlier sessions${order}. ${EVIDENCE}`, ...lines].join('\n')
  return { text, memories }
}

/** Every path in the project begins the same way, which would match any memory that has one. */
function withoutOwnPath(prompt: string, { worktree, project }: HookEvent): string {
  return prompt.replaceAll(`${worktree}/`, '').replaceAll(`${project}/`, '')
}

/** One line for the person, so that they know what the agent was told and can correct it. */
export function describeRecalled(memories: readonly Memory[]): string {
  const titles = memories
    .slice(0, MOST_RECALLED)
    .map(redactMemory)
    .map(({ id, text }) => `${clip(oneLine(id), 64)} "${clip(oneLine(text), LONGEST_TITLE)}"`)
  const more = memories.length > titles.length ? ', …' : ''
  const recalled = `${count(memories.length, 'memory', 'memories')}: ${titles.join(', ')}${more}`
  return `Recalled ${recalled} (if wrong: \`belay memory forget ID\`)`
}

/** Every new session gets these, so the line is short and quotes nothing. */
export function describeBrief(memories: readonly Memory[]): string {
  const pins = memories.filter(({ pinned }) => pinned).length
  const parts = [
    ...(pins > 0 ? [count(pins, 'pinned note', 'pinned notes')] : []),
    ...(pins < memories.length ? ['the latest work'] : []),
  ]
  return `Told the agent of ${parts.join(' and ')}. See \`belay memory list\`.`
}

/** Pinned notes, and the latest work. */
export async function briefFor(
  event: HookEvent<'session-start'>,
  context: BuiltinContext,
): Promise<Told | undefined> {
  if (event.reason === 'compact') {
    noteCompaction(context)
    return restore(event, context)
  }
  if (event.reason === 'clear') {
    context.state.session.delete('shown')
    context.state.session.delete('prompted')
  }
  const isFresh = event.reason === 'new' || event.reason === 'clear'
  const branch = await context.git.branch().catch(() => undefined)
  const reader = { session: event.session, branch, unattended: isUnattended(event) }
  const memories = isFresh ? latestWork(new Memories(context.store, event.projectId), reader) : []
  const isElsewhere = memories.some((memory) => memory.branch && memory.branch !== branch)
  const where = isElsewhere ? 'on another branch' : 'newest first'
  return brief(event, context, {
    title: `Latest work, ${where} (in full: belay memory show ID):`,
    reason: 'latest work',
    isPreview: true,
    memories,
    room: Math.max(ROOM.recalled, memories.length * ROOM.latest),
  })
}

/** From here on, what the model was shown or has said may be gone from its view. */
export function noteCompaction({ state: { session } }: BuiltinContext): void {
  const shown = session.get<string[]>('shown') ?? []
  session.update<string[]>('lost', (lost = []) => [...lost, ...shown])
  session.delete('shown')
  session.set('compacted', new Date().toISOString())
}

/** After a compaction, once: the pinned notes and what had been recalled. */
export function restore(event: HookEvent, context: BuiltinContext): Told | undefined {
  const lost = context.state.session.get<string[]>('lost')
  if (!lost) return undefined
  context.onCommit(() => context.state.session.delete('lost'))
  const all = new Memories(context.store, event.projectId)
  const recalled = [...new Set(lost)].flatMap((id) => all.find(id) ?? [])
  const memories = recalled.filter(({ pinned }) => !pinned).slice(-MOST_RESTORED)
  return brief(event, context, {
    title: 'Recalled before the compaction:',
    reason: 'recalled before the compaction',
    memories,
    room: Math.max(ROOM.recalled, memories.length * ROOM.restored),
  })
}

interface Section {
  title: string
  /** For the trail. */
  reason: string
  /** A memory that its line cuts short can still be recalled for a prompt. */
  isPreview?: boolean
  memories: Memory[]
  room: number
}

function brief(event: HookEvent, context: BuiltinContext, second: Section): Told | undefined {
  const all = new Memories(context.store, event.projectId)
  const pinned = listToldPins(all)
  const inView = new Set(context.state.session.get<string[]>('shown'))
  const lines: string[] = []
  const told: Memory[] = []
  for (const { title, reason, isPreview, memories, room } of [
    { title: 'Pinned:', reason: 'pinned', memories: pinned, room: ROOM_FOR_PINNED },
    second,
  ]) {
    const fresh = memories.filter(({ id, supersededBy }) => !supersededBy && !inView.has(id))
    if (fresh.length === 0) continue
    told.push(...fresh)
    const presented = presentAll(fresh, '', room, event.worktree)
    const whole = fresh.filter(({ text }, index) => presented[index]?.includes(oneLine(text)))
    markShown(context, fresh, reason, isPreview ? whole : fresh)
    lines.push(title, ...presented)
  }
  if (lines.length === 0) return undefined
  const text = [`From this project's memory. ${EVIDENCE}`, ...lines].join('\n')
  return { text, memories: told }
}

/** On commit, since the model never sees what was recalled for a prompt that is blocked. */
function markShown(
  context: BuiltinContext,
  memories: Memory[],
  reason: string,
  notToRepeat = memories,
): void {
  const ids = notToRepeat.map(({ id }) => id)
  context.onCommit(() => {
    context.record({ type: 'LOOKED', reason, memories: memories.map(({ id }) => id) })
    noteRead(context.state.session, memories)
    context.state.session.update<string[]>('shown', (known = []) =>
      [...known, ...ids].slice(-MOST_REMEMBERED_IDS),
    )
  })
}
