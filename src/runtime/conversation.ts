import { createHash } from 'node:crypto'
import type { Effect } from '../core/answers.ts'
import { withoutLabelled } from '../core/context.ts'
import type { HookEvent } from '../core/events.ts'
import type { Outcome, Part } from '../core/outcome.ts'
import type { State } from '../core/plugin.ts'
import { clip } from '../core/text.ts'
import { redactPatterns } from '../store/secret-patterns.ts'

// What Belay itself remembers of a session, so that it neither loops, nor nags, nor drops a word.

const MOST_WAITING = 20
const LONGEST_WAITING_TEXT = 10_000

const latchOf = ({ agent }: HookEvent): string => `continued ${agent?.id ?? ''}`

/** Whether Belay has continued this turn. The host's own flag has been known to stick at false. */
export function wasContinued(state: State, event: HookEvent): boolean {
  const turn = state.get<string>(latchOf(event))
  return turn !== undefined && turn === (event.turn ?? '')
}

export function markContinued(state: State, event: HookEvent): void {
  state.set(latchOf(event), event.turn ?? '')
}

/** Notes that a turn has begun. False if the prompt is only Belay's continuation, echoed back. */
export function beginTurn(state: State, event: HookEvent<'prompt'>): boolean {
  reopenSession(state)
  if (state.get(latchOf(event)) === undefined) return true
  if (event.prompt !== '' && withoutLabelled(event.prompt).trim() === '') return false
  state.delete(latchOf(event))
  return true
}

/** Whether this event is the first to end the session. Some hosts say so three times over. */
export function endSession(state: State, event: HookEvent): boolean {
  return state.update<string>('ended by', (first) => first ?? event.id) === event.id
}

export function reopenSession(state: State): void {
  if (state.get('ended by')) state.delete('ended by')
}

/** Holds back parts that this event cannot carry; otherwise adds the ones that were held back. */
export function deliverable(
  state: State,
  event: HookEvent,
  kind: 'context' | 'message',
  parts: Part[],
  canCarry: boolean,
): Part[] {
  const key = `waiting ${kind} ${kind === 'context' ? (event.agent?.id ?? '') : ''}`
  if (!canCarry) {
    const stored = parts.map(({ source, text }) => ({
      source,
      text: clip(redactPatterns(text), LONGEST_WAITING_TEXT),
    }))
    if (stored.length > 0) {
      state.update<Waiting>(key, (queue) => ({
        queued: [...(queue?.queued ?? []), ...stored].slice(-MOST_WAITING),
      }))
    }
    return []
  }
  if (!state.get<Waiting>(key)?.queued.length) return parts
  // Taken in one write, so that of two parallel events only one delivers them.
  const { taken = [] } = state.update<Waiting>(key, (queue) => ({
    queued: [],
    taken: queue?.queued ?? [],
  }))
  return [...taken, ...parts]
}

type Stored = { source: string; text: string }
type Waiting = { queued: Stored[]; taken?: Stored[] }

/** The lines that the user has not yet been shown in this session. */
export function untold(state: State, lines: string[]): string[] {
  return lines.filter((line) => {
    const key = `told ${createHash('sha1').update(line.replace(/\d+/g, '')).digest('base64url')}`
    if (state.get(key)) return false
    state.set(key, true)
    return true
  })
}

/** A refusal reaches the model alone, so nothing that waits may be spent on it. */
export function carries(effects: readonly Effect[], effect: Effect, outcome: Outcome): boolean {
  const isRefused = outcome.verdict !== undefined && outcome.verdict.decision !== 'ask'
  return effects.includes(effect) && !(isRefused && effect === 'context')
}
