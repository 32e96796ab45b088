import { isAbsolute, relative, sep } from 'node:path'
import type { HookEvent } from '../../core/events.ts'
import type { SessionKey } from '../../core/sessions.ts'
import { DAY_MS } from '../../core/time.ts'
import { findHost } from '../../hosts/index.ts'
import { echoRemover } from '../../sessions/private-phrases.ts'
import { scrubPrompt, scrubReply } from '../../store/scrub-text.ts'
import type { Store } from '../../store/store.ts'
import type { BuiltinContext } from '../builtin.ts'
import { Memories } from './memories.ts'
import type { Scrubbed } from './scrub.ts'
import { memoryDatabase } from './tables.ts'
import { continues, firstAndLatest, joinToExchange, memoryOfTurn } from './turns.ts'

const MOST_FILES = 100
const ABANDONED_AFTER_MS = 2 * DAY_MS

/** The prompts that wait for an answer. An automated or wholly private one is empty. */
interface OpenTurn {
  turn: string | null
  prompts: string[]
}

const sessionOf = ({ host, session }: SessionKey): string => `${host} ${session}`

function isCapturing({ memory, dryRun }: BuiltinContext): boolean {
  return memory.isCapturing && !dryRun
}

/** Whether the host says that nobody is there. */
export function isUnattended({ host, attended }: HookEvent): boolean {
  return !attended && findHost(host)?.protocol.tellsAttendance === true
}

/** Keeps the prompt for the turn's end, when the transcript may lag, or be absent or too long. */
export async function openTurn(event: HookEvent<'prompt'>, context: BuiltinContext): Promise<void> {
  if (!isCapturing(context) || event.agent) return
  // A message in mid-turn, or after an interruption, adds to the request.
  const waiting = findOpenTurn(event, context)?.prompts.filter(Boolean) ?? []
  if (event.origin === 'automated' && waiting.length > 0) return
  const { session } = context.state
  if (waiting.length === 0 && session.get('files')) session.delete('files')
  const withoutEchoes = echoRemover(context.store, event)
  const prompt = event.origin === 'automated' ? '' : withoutEchoes(scrubPrompt(event.prompt))
  const earlier = waiting.length > 0 ? firstAndLatest(waiting) : []
  memoryDatabase(context.store).run(
    'INSERT OR REPLACE INTO open_turns VALUES (?, ?, ?, ?, ?)',
    ...[sessionOf(event), event.turn ?? null, prompt, Date.now(), JSON.stringify(earlier)],
  )
}

function findOpenTurn(event: HookEvent, { store }: BuiltinContext): OpenTurn | undefined {
  const row = memoryDatabase(store).get<{ turn: string | null; prompt: string; earlier: string }>(
    'SELECT turn, prompt, earlier_prompts AS earlier FROM open_turns WHERE session = ?',
    sessionOf(event),
  )
  return row && { turn: row.turn, prompts: [...JSON.parse(row.earlier), row.prompt] }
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
  const open = findOpenTurn(event, context)
  const reply = echoRemover(context.store, event)(scrubReply(event.reply ?? ''))
  if (open && (!open.turn || !event.turn || open.turn === event.turn)) {
    await keepTurn(event, context, open.prompts, event.origin === 'automated' ? '' : reply)
    dropOpenTurn(event, context)
    // A stop after a hook's feedback answers the hook, unless no stop before it took the prompt.
  } else if (event.prompt && !event.continued && event.origin !== 'automated') {
    await keepTurn(event, context, [event.prompt], reply)
  }
}

/** Keeps a turn that the session's end has cut off. */
export async function closeSession(event: HookEvent, context: BuiltinContext): Promise<void> {
  if (!isCapturing(context)) return
  const open = findOpenTurn(event, context)
  if (open) await keepTurn(event, context, open.prompts)
  dropOpenTurn(event, context)
}

async function keepTurn(
  event: HookEvent,
  context: BuiltinContext,
  prompts: readonly string[],
  reply?: string,
): Promise<void> {
  const { projectId: project, session, host } = event
  const files = context.state.session.get<string[]>('files')
  const branch = await context.git.branch().catch(() => undefined)
  const unattended = isUnattended(event) || undefined
  const memory = memoryOfTurn({ project, session, host, files, branch, unattended, prompts, reply })
  if (memory) store(memory, context)
  // A "yes" after a turn that is not kept must not join the one before that.
  else if (prompts.at(-1) === '') context.state.session.delete('exchange')
}

function store(turn: Scrubbed, context: BuiltinContext): void {
  const memories = new Memories(context.store, turn.project)
  const lastId = context.state.session.get<string>('exchange')
  const { result, memory } = memories.database.transaction(() => {
    const exchange = lastId ? memories.find(lastId) : undefined
    if (!exchange || !continues(exchange, turn)) return memories.insert(turn)
    return { result: 'added', memory: joinToExchange(memories, exchange, turn) }
  })
  context.record({ type: 'CAPTURED', status: result, memories: [memory.id] })
  context.state.session.set('exchange', memory.id)
}

/** Also drops those of sessions that crashed long ago. */
function dropOpenTurn(event: HookEvent, context: BuiltinContext): void {
  memoryDatabase(context.store).run(
    'DELETE FROM open_turns WHERE session = ? OR at < ?',
    ...[sessionOf(event), Date.now() - ABANDONED_AFTER_MS],
  )
}

/** Drops the prompts that these sessions were sent before a time, and that still await an answer. */
export function dropOpenTurns(store: Store, sessions: readonly SessionKey[], before: number): void {
  memoryDatabase(store).run(
    'DELETE FROM open_turns WHERE session IN (SELECT value FROM json_each(?)) AND at < ?',
    ...[JSON.stringify(sessions.map(sessionOf)), before],
  )
}
