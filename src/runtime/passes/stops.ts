import { createHash } from 'node:crypto'
import type { HookEvent, Tool } from '../../core/events.ts'
import type { State } from '../../core/hook-context.ts'
import { nameOfTool } from '../../core/mcp-call.ts'
import { clip } from '../../core/text.ts'
import { DAY_MS, MINUTE_MS } from '../../core/time.ts'
import { redact } from '../../store/redact.ts'

const MOST_STOPS = 20
export const PASS_MINUTES = 30

/** A call that was denied for want of an answer. Those of version 0.1.0 have no time or session. */
export type Stop = {
  code: string
  call: string
  cwd: string
  at?: number
  host?: string
  session?: string
  passedUntil?: number
}

/** The same for the same call in the same folder, in any session. */
export function passCodeOf({ tool, cwd }: HookEvent<'pre-tool'>): string {
  // A file is the same whichever part of it is read. Of any other call, every argument counts.
  const call =
    tool.command ?? (tool.kind === 'read' ? [tool.kind, tool.paths] : [tool.name, tool.input])
  return createHash('sha256')
    .update(JSON.stringify([cwd, call]))
    .digest('hex')
    .slice(0, 10)
}

/** The stops of the last day whose calls have not run since. */
export function recentStops(state: State): Stop[] {
  const stops = state.get<Stop[]>('stops') ?? []
  return stops.filter((stop) => isPassed(stop) || Date.now() - (stop.at ?? Date.now()) < DAY_MS)
}

export function findStop(state: State, code: string): Stop | undefined {
  return recentStops(state).find((stop) => stop.code === code)
}

export function isPassed(stop: Stop | undefined): boolean {
  return (stop?.passedUntil ?? 0) > Date.now()
}

/** Returns the stop's code. */
export function noteStop(state: State, event: HookEvent<'pre-tool'>): string {
  const { tool, cwd, host, session } = event
  const code = passCodeOf(event)
  const call = clip(redact(describeCall(tool).slice(0, 2000)), 200)
  const stop = { code, call, cwd, at: Date.now(), host, session }
  state.update<Stop[]>('stops', (known = []) =>
    [...known.filter((each) => each.code !== code), stop].slice(-MOST_STOPS),
  )
  return code
}

function describeCall(tool: Tool): string {
  const { command, kind, paths } = tool
  if (command !== undefined) return command
  if (paths.length > 0) return `${kind} ${paths.join(' ')}`
  return nameOfTool(tool)
}

export function grantPass(state: State, code: string): void {
  const passedUntil = Date.now() + PASS_MINUTES * MINUTE_MS
  state.update<Stop[]>('stops', (stops = []) =>
    stops.map((stop) => (stop.code === code ? { ...stop, passedUntil } : stop)),
  )
}

/** False if a parallel call has used one of them first. */
export function spendPasses(state: State, codes: ReadonlySet<string>): boolean {
  const unspent = (stops: Stop[]): Stop[] => stops.filter(({ code }) => !codes.has(code))
  const areThere = (stops: Stop[]): boolean =>
    stops.filter((stop) => codes.has(stop.code) && isPassed(stop)).length === codes.size
  // A second copy of the event replays the write, and reads what the first one read.
  let wereThere = areThere(recentStops(state))
  state.update<Stop[]>('stops', (stops = []) => {
    wereThere = areThere(stops)
    return wereThere ? unspent(stops) : stops
  })
  return wereThere
}
