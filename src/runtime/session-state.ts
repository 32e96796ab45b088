// What Belay itself remembers of a session, so that it neither loops nor repeats itself.
import { createHash } from 'node:crypto'
import { withoutLabelled } from '../core/context.ts'
import type { HookEvent } from '../core/events.ts'
import type { State, States } from '../core/hook-context.ts'
import { notice } from '../core/outcome.ts'
import { lockWaitAt, withState } from '../store/retry.ts'
import type { Store } from '../store/store.ts'
import { BELAY } from '../store/undelivered.ts'
import type { EventRun } from './event-run.ts'

export function withSessionState<Result>(
  store: Store,
  run: EventRun,
  work: (state: State) => Result,
  id?: string,
): Promise<Result> {
  return withOwnState(store, run, ({ session }) => work(session), id)
}

/** Writes count once for each `id`, which is the event's unless another is given. */
export function withOwnState<Result>(
  store: Store,
  run: EventRun,
  work: (states: States) => Result,
  id = run.invocation.event.id,
): Promise<Result> {
  const event = { ...run.invocation.event, id }
  const report = (warning: string): void => void run.reports.push(notice('Belay', warning))
  const options = { store, event, plugin: BELAY, waitMs: lockWaitAt(event.name), report }
  return withState(options, work)
}

export type InSession = <Result>(work: (state: State) => Result) => Result | Promise<Result>

/** Follows the session's turns, and says whether this event is news. */
export async function isNew(event: HookEvent, inSession: InSession): Promise<boolean> {
  switch (event.name) {
    case 'prompt':
      return !(await inSession((state) => isEcho(state, event)))
    case 'turn-end':
    case 'subagent-stop':
      event.continued ||= await inSession((state) => wasContinued(state, event))
      return true
    case 'session-end':
      return await inSession((state) => endSession(state, event))
    case 'session-start':
      await inSession(reopenSession)
      return true
    default:
      return true
  }
}

const continuedKey = ({ agent }: HookEvent): string => `continued ${agent?.id ?? ''}`

/** Whether Belay has continued this turn. The host's own flag has been known to stick at false. */
function wasContinued(state: State, event: HookEvent): boolean {
  const turn = state.get<string>(continuedKey(event))
  return turn !== undefined && turn === (event.turn ?? '')
}

export function markContinued(state: State, event: HookEvent): void {
  state.set(continuedKey(event), event.turn ?? '')
}

/** Whether a prompt is only Belay's continuation, which some hosts send back as one. */
function isEcho(state: State, event: HookEvent<'prompt'>): boolean {
  const isAllBelays = event.prompt !== '' && withoutLabelled(event.prompt).trim() === ''
  return isAllBelays && state.get(continuedKey(event)) !== undefined
}

export function beginTurn(state: State, event: HookEvent): void {
  reopenSession(state)
  if (isPrivateTurn(state)) state.delete('private turn')
  if (state.get(continuedKey(event)) !== undefined) state.delete(continuedKey(event))
}

/** The turn has worked in a project where memory is off, so its reply may tell of that project. */
export function markPrivateTurn(state: State): void {
  if (!isPrivateTurn(state)) state.set('private turn', true)
}

export function isPrivateTurn(state: State): boolean {
  return state.get('private turn') !== undefined
}

/** Whether this event is the first to end the session. Some hosts say so three times over. */
function endSession(state: State, event: HookEvent): boolean {
  return state.update<string>('ended by', (first) => first ?? event.id) === event.id
}

function reopenSession(state: State): void {
  if (state.get('ended by')) state.delete('ended by')
}

/** Whether the user has not yet been shown this line in this session. It now counts as shown. */
export function isFirstTelling(state: State, line: string): boolean {
  const key = `told ${createHash('sha1').update(line.replace(/\d+/g, '')).digest('base64url')}`
  if (state.get(key)) return false
  state.set(key, true)
  return true
}
