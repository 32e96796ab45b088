import { isAbsolute, relative, sep } from 'node:path'
import type { HookEvent } from '../../core/events.ts'
import { echoRemover } from '../../sessions/private-phrases.ts'
import { scrubPrompt, scrubReply } from '../../store/scrub-text.ts'
import type { BuiltinContext } from '../builtin.ts'
import { Memories } from './memories.ts'
import { memoryDatabase } from './tables.ts'
import { memoryOfTurn } from './turns.ts'

const MOST_FILES = 100
const ABANDONED_AFTER_MS = 2 * 24 * 3_600_000

const sessionOf = ({ host, session }: HookEvent): string => `${host} ${session}`

function isCapturing({ memory, dryRun }: BuiltinContext): boolean {
  return memory.isCapturing && !dryRun
}

/** Keeps the prompt for the turn's end, when the transcript may lag, or be absent or too long. */
export async function openTurn(event: HookEvent<'prompt'>, context: BuiltinContext): Promise<void> {
  if (!isCapturing(context) || event.agent) return
  if (context.state.session.get('files')) context.state.session.delete('files')
  const withoutEchoes = echoRemover(context.store, event)
  const prompt = event.origin === 'automated' ? '' : withoutEchoes(scrubPrompt(event.prompt))
  memoryDatabase(context.store).run(
    'INSERT OR REPLACE INTO open_turns VALUES (?, ?, ?, ?)',
    ...[sessionOf(event), event.turn ?? null, prompt, Date.now()],
  )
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
  const memories = new Memories(context.store, event.projectId)
  const { database } = memories
  const open = database.get<{ turn: string | null; prompt: string }>(
    'SELECT turn, prompt FROM open_turns WHERE session = ?',
    sessionOf(event),
  )
  const isThisTurn = open && (!open.turn || !event.turn || open.turn === event.turn)
  // A stop after a hook's feedback answers the hook, unless no stop before it took the prompt.
  const fallback = event.continued ? undefined : event.prompt
  const prompt = event.origin === 'automated' ? '' : isThisTurn ? open.prompt : fallback

  const { projectId: project, session, host } = event
  const reply = echoRemover(context.store, event)(scrubReply(event.reply ?? ''))
  const files = context.state.session.get<string[]>('files')
  const branch = await context.git.branch().catch(() => undefined)
  const details = { project, session, host, files, branch }
  const memory = prompt && (await memoryOfTurn({ ...details, prompt, reply }))
  if (!memory && !open) return
  database.transaction(() => {
    if (memory) {
      const { result: status, memory: saved } = memories.insert(memory)
      context.record({ type: 'CAPTURED', status, memories: [saved.id] })
    }
    database.run('DELETE FROM open_turns WHERE session = ?', sessionOf(event))
  })
}

/** Drops the prompts of turns that never finished. */
export function dropOpenTurns(event: HookEvent, context: BuiltinContext): void {
  if (!isCapturing(context)) return
  memoryDatabase(context.store).run(
    'DELETE FROM open_turns WHERE session = ? OR at < ?',
    ...[sessionOf(event), Date.now() - ABANDONED_AFTER_MS],
  )
}
