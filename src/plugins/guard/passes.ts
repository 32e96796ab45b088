import { createHash } from 'node:crypto'
import type { HookEvent } from '../../core/events.ts'
import type { State } from '../../core/hook-context.ts'
import { clip } from '../../core/text.ts'
import { MINUTE_MS } from '../../core/time.ts'
import { redact } from '../../store/redact.ts'

const MOST_STOPS = 20
export const PASS_MINUTES = 30

/** A call that the guard stopped, which the user may let through once. */
export type Stop = { code: string; call: string; cwd: string; passedUntil?: number }

/** The same for the same call in the same folder, in any session and on any host. */
export function passCodeOf({ tool, cwd }: HookEvent<'pre-tool'>): string {
  const call = JSON.stringify([cwd, tool.command ?? [tool.kind, tool.paths]])
  return createHash('sha256').update(call).digest('hex').slice(0, 10)
}

export function recentStops(state: State): Stop[] {
  return state.get<Stop[]>('stops') ?? []
}

export function hasPass(state: State, event: HookEvent<'pre-tool'>): boolean {
  const code = passCodeOf(event)
  return recentStops(state).some((stop) => stop.code === code && isPassed(stop))
}

/** Throws if a parallel call has used it since `hasPass`, which makes the guard refuse this one. */
export function spendPass(state: State, event: HookEvent<'pre-tool'>): void {
  const code = passCodeOf(event)
  state.update<Stop[]>('stops', (stops = []) => {
    const pass = stops.find((stop) => stop.code === code && isPassed(stop))
    if (!pass) throw new Error('another call has just used its pass')
    return stops.filter((stop) => stop !== pass)
  })
}

export function noteStop(state: State, event: HookEvent<'pre-tool'>): void {
  const { tool, cwd } = event
  const code = passCodeOf(event)
  const text = tool.command ?? `${tool.kind} ${tool.paths.join(' ')}`
  const stop = { code, cwd, call: clip(redact(text.slice(0, 2000)), 200) }
  state.update<Stop[]>('stops', (known = []) =>
    [...known.filter((each) => each.code !== code), stop].slice(-MOST_STOPS),
  )
}

function isPassed({ passedUntil = 0 }: Stop): boolean {
  return passedUntil > Date.now()
}

export function grantPass(state: State, code: string): void {
  const passedUntil = Date.now() + PASS_MINUTES * MINUTE_MS
  state.update<Stop[]>('stops', (stops = []) =>
    stops.map((stop) => (stop.code === code ? { ...stop, passedUntil } : stop)),
  )
}
