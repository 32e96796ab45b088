import { isAbsolute, relative, sep } from 'node:path'
import type { EntryDetails } from '../../core/entry.ts'
import type { HookEvent } from '../../core/events.ts'
import { isSameSession, type SessionKey } from '../../core/sessions.ts'
import { findHost } from '../../hosts/index.ts'
import { idsOf } from '../../projects/index.ts'
import { recordEntries } from '../../sessions/index.ts'
import { echoRemover } from '../../sessions/private-phrases.ts'
import { scrubPrompt, scrubReply } from '../../store/scrub-text.ts'
import type { BuiltinContext } from '../builtin.ts'
import { recordingFor, SILENT_AFTER_MS } from '../recording.ts'
import { Memories } from './memories.ts'
import { dropOpenTurns, findOpenTurn, listOpenTurns, saveOpenTurn } from './open-turns.ts'
import {
  answerLate,
  continues,
  firstAndLatest,
  joinToExchange,
  memoryOfTurn,
  type Turn,
} from './turns.ts'

const MOST_FILES = 100

function isCapturing({ memory, dryRun }: BuiltinContext): boolean {
  return memory.isCapturing && !dryRun
}

/** Whether the host says that nobody is there. */
export function isUnattended({ host, attended }: HookEvent): boolean {
  return !attended && findHost(host)?.protocol.tellsAttendance === true
}

export async function openTurn(event: HookEvent<'prompt'>, context: BuiltinContext): Promise<void> {
  if (!isCapturing(context) || event.agent) return
  const { store, state } = context
  // A message in mid-turn, or after an interruption, adds to the request.
  const waiting = findOpenTurn(store, event)?.prompts.filter(Boolean) ?? []
  if (event.origin === 'automated' && waiting.length > 0) return
  if (waiting.length === 0 && state.session.get('files')) state.session.delete('files')
  if (state.session.get('silent turn') !== undefined) state.session.delete('silent turn')
  const withoutEchoes = echoRemover(store, event)
  const prompt = event.origin === 'automated' ? '' : withoutEchoes(scrubPrompt(event.prompt))
  const earlier = waiting.length > 0 ? firstAndLatest(waiting) : []
  const origin = await originOf(event, context)
  saveOpenTurn(store, {
    ...origin,
    turn: event.turn,
    at: Date.now(),
    prompts: [...earlier, prompt],
  })
}

export function noteFiles(event: HookEvent<'post-tool'>, context: BuiltinContext): void {
  if (!isCapturing(context) || event.status === 'failed') return
  const files = event.tool.paths.map((path) => relativeTo(event.worktree, path))
  context.state.session.update<string[]>('files', (known = []) =>
    [...new Set([...known, ...files])].slice(0, MOST_FILES),
  )
}

export function relativeTo(worktree: string, path: string): string {
  const inside = relative(worktree, path)
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside
}

export async function closeTurn(
  event: HookEvent<'turn-end'>,
  context: BuiltinContext,
): Promise<void> {
  if (!isCapturing(context) || event.agent) return
  const open = findOpenTurn(context.store, event)
  const scrubbed = echoRemover(context.store, event)(scrubReply(event.reply ?? ''))
  const reply = event.origin === 'automated' ? '' : scrubbed
  if (open && (!open.turn || !event.turn || open.turn === event.turn)) {
    await keepOwnTurn(event, context, open.prompts, reply)
    dropOpenTurns(context.store, [event])
    return
  }
  // A stop after a hook's feedback answers the hook, unless no stop before it took the prompt.
  if (event.continued || event.origin === 'automated') return
  if (!open && keepLateAnswer(event, context, reply)) return
  if (event.prompt) await keepOwnTurn(event, context, [event.prompt], reply)
}

/** Keeps a turn that the session's end has cut off. */
export async function closeSession(event: HookEvent, context: BuiltinContext): Promise<void> {
  const open = isCapturing(context) && findOpenTurn(context.store, event)
  if (!open) return
  await keepOwnTurn(event, context, open.prompts)
  dropOpenTurns(context.store, [event])
}

/** No host reports a crash, so another session keeps the turns of those that have gone silent. */
export async function closeCrashedTurns(event: HookEvent, context: BuiltinContext): Promise<void> {
  if (!isCapturing(context)) return
  const { home, store, state, projectId, config, off } = context
  const silentSince = Date.now() - SILENT_AFTER_MS
  for (const open of listOpenTurns(store, idsOf(home, projectId), silentSince)) {
    const { turn: id = '', ...turn } = open
    const { host, session } = open
    const [last] = await context.sessions.entries({ host, session, limit: 1 })
    const at = last?.at ?? open.at
    if (at > silentSince || isSameSession(open, event)) continue

    const entry = keepTurn(context, { ...turn, project: projectId, at: new Date(at).toISOString() })
    if (entry) {
      state.ofSession(host, session).set('silent turn', id)
      // Forgetting a memory finds its prompt in the record by this entry.
      const source = { ...event, host, session, agent: undefined }
      const { retention } = recordingFor(config, off)
      await recordEntries(home, store, { source, at, entries: [entry], retention })
    }
    dropOpenTurns(store, [open], silentSince)
  }
}

/** A turn that was taken for crashed may only have waited, for a permission perhaps. */
function keepLateAnswer(event: HookEvent, context: BuiltinContext, reply: string): boolean {
  const { session } = context.state
  const turn = session.get<string>('silent turn')
  if (turn === undefined) return false
  session.delete('silent turn')
  if (turn && event.turn && turn !== event.turn) return false
  const memories = new Memories(context.store, event.projectId)
  const exchange = memories.find(session.get<string>('exchange') ?? '')
  if (exchange && reply) answerLate(memories, exchange, reply, session.get<string[]>('files'))
  return true
}

type Origin = Pick<Turn, 'project' | 'branch' | 'unattended'> & SessionKey

async function originOf(event: HookEvent, { git }: BuiltinContext): Promise<Origin> {
  const { projectId: project, session, host } = event
  const branch = await git.branch().catch(() => undefined)
  return { project, session, host, branch, unattended: isUnattended(event) || undefined }
}

async function keepOwnTurn(
  event: HookEvent,
  context: BuiltinContext,
  prompts: readonly string[],
  reply?: string,
): Promise<void> {
  const entry = keepTurn(context, { ...(await originOf(event, context)), prompts, reply })
  if (entry) context.record(entry)
}

/** Returns the entry for the session's record, unless the turn is not worth keeping. */
function keepTurn(context: BuiltinContext, turn: Turn & SessionKey): EntryDetails | undefined {
  const session = context.state.ofSession(turn.host, turn.session)
  const captured = memoryOfTurn({ ...turn, files: session.get<string[]>('files') })
  if (!captured) {
    // A "yes" after a turn that is not kept must not join the one before that.
    if (turn.prompts.at(-1) === '') session.delete('exchange')
    return undefined
  }
  const memories = new Memories(context.store, turn.project)
  const lastId = session.get<string>('exchange')
  const { result, memory } = memories.database.transaction(() => {
    const exchange = lastId ? memories.find(lastId) : undefined
    if (!exchange || !continues(exchange, captured)) return memories.insert(captured)
    return { result: 'added', memory: joinToExchange(memories, exchange, captured) }
  })
  session.set('exchange', memory.id)
  return { type: 'CAPTURED', status: result, memories: [memory.id] }
}
