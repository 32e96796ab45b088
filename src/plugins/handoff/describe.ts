// Work in words. Each text is on one line, so that none can pose as another field.
import { relative } from 'node:path'
import type { SessionEntry, SessionTurn } from '../../core/sessions.ts'
import { clip, listing, oneLine } from '../../core/text.ts'
import { titleOf } from '../../hosts/index.ts'
import { isWithin } from '../../system/paths.ts'
import { ago } from '../../terminal/output.ts'
import { lastFailure } from './failures.ts'
import type { Work } from './work.ts'

/** The most characters of the task and of any other text, and the most items of a list. */
export interface Room {
  task: number
  text: number
  items: number
}

export const BRIEF: Room = { task: 300, text: 160, items: 5 }
export const FULL: Room = { task: 2000, text: 1000, items: 30 }

const STATES: Record<Work['state'], string> = {
  finished: 'finished its last turn',
  running: 'may still be running; it was last active',
  silent: 'never finished its turn, and may have crashed; it was last active',
  'rate-limit': 'was cut off by a rate limit',
  interrupted: 'was cut off in mid-turn',
}

export function headline({ host, state, at }: Work): string {
  return `Another session (${titleOf(host)}) ${STATES[state]} ${ago(new Date(at).toISOString())}.`
}

/** `files` are absolute, and are shown from the top of `worktree`. */
export function describeWork(
  work: Work,
  files: readonly string[],
  worktree: string,
  room: Room,
): string[] {
  const { turns, earlier, entries, inherited = [] } = work
  const [task, ...corrections] = turns
  const latest = entries.filter(({ turn }) => task && turn >= task.number)
  const names = files.map((file) => (isWithin(file, worktree) ? relative(worktree, file) : file))
  const line = (label: string, text: string | undefined, length = room.text): string[] =>
    text ? [`${label}: ${clip(oneLine(text), length)}`] : []
  const prompts = (label: string, some: readonly SessionTurn[]): string[] =>
    withBothEnds(some, room.items).flatMap(({ prompt }) => line(label, prompt))

  return [
    ...prompts('A session before it had already answered', inherited.filter(isAnswered)),
    ...prompts(
      'An unfinished session before it was asked',
      inherited.filter((turn) => !isAnswered(turn)),
    ),
    ...prompts('Asked earlier', earlier),
    ...line('Answered', endOf(earlier.at(-1)?.reply, room.text)),
    ...line('Task', task?.prompt, room.task),
    ...prompts('Then the user said', corrections),
    ...(names.length > 0 ? [`Files changed: ${listing(names, true, room.items)}`] : []),
    ...line('Last failing command', lastFailure(latest, worktree)),
    ...line('Last command, outcome unknown', lastUnknown(latest)?.command),
    ...line('Left to do', openTodos(entries).join('; '), room.task),
    ...line('Last reply', endOf(turns.at(-1)?.reply, room.task), room.task),
  ]
}

function isAnswered({ ended }: SessionTurn): boolean {
  return ended !== undefined
}

/** The first and the latest, which are what was wanted and what is wanted now. */
function withBothEnds<Item>(items: readonly Item[], most: number): readonly Item[] {
  return items.length > most ? [...items.slice(0, 1), ...items.slice(1 - most)] : items
}

/** A reply ends in its question, or in what remains. */
function endOf(reply: string | undefined, length: number): string | undefined {
  const text = reply && oneLine(reply)
  return text && text.length > length ? `…${text.slice(1 - length)}` : text
}

/** A command that was still running, or one from a host that gives no exit status. */
function lastUnknown(entries: readonly SessionEntry[]): SessionEntry | undefined {
  const last = entries.findLast(
    ({ type, command }) => command && (type === 'CALL' || type === 'RESULT'),
  )
  return last?.status === undefined || last.status === 'unknown' ? last : undefined
}

function openTodos(entries: readonly SessionEntry[]): string[] {
  const checklist = entries.findLast(({ type, text }) => type === 'RESULT' && text)?.text ?? ''
  return checklist.match(/(?<=\[ \] ).+/g) ?? []
}
