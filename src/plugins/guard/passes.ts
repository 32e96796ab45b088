import { createHash } from 'node:crypto'
import type { HookEvent } from '../../core/events.ts'
import type { State } from '../../core/plugin.ts'
import { clip } from '../../core/text.ts'
import { redactPatterns } from '../../store/secret-patterns.ts'

const MOST_STOPS = 20
export const PASS_MINUTES = 30

/** A call that the guard stopped, which the user may let through once. */
export type Stop = { code: string; call: string; cwd: string; passedUntil?: number }

/** The same for the same call in the same folder, in any session and on any host. */
export function codeOf({ tool, cwd }: HookEvent<'pre-tool'>): string {
  const call = JSON.stringify([cwd, tool.command ?? [tool.kind, tool.paths]])
  return createHash('sha256').update(call).digest('hex').slice(0, 10)
}

export function recentStops(state: State): Stop[] {
  return state.get<Stop[]>('stops') ?? []
}

/** Uses up the call's pass if it has one, and otherwise notes the stop. One write decides which. */
export function usePass(state: State, event: HookEvent<'pre-tool'>): boolean {
  const { tool, cwd } = event
  const code = codeOf(event)
  const text = tool.command ?? `${tool.kind} ${tool.paths.join(' ')}`
  const stop = { code, cwd, call: clip(redactPatterns(text.slice(0, 2000)), 200) }
  const stops = state.update<Stop[]>('stops', (known = []) => {
    const others = known.filter((each) => each.code !== code)
    const hasPass = (known.find((each) => each.code === code)?.passedUntil ?? 0) > Date.now()
    return hasPass ? others : [...others, stop].slice(-MOST_STOPS)
  })
  return !stops.some((each) => each.code === code)
}

export function grantPass(state: State, code: string): void {
  const passedUntil = Date.now() + PASS_MINUTES * 60_000
  state.update<Stop[]>('stops', (stops = []) =>
    stops.map((stop) => (stop.code === code ? { ...stop, passedUntil } : stop)),
  )
}
