import type { HookEvent, State } from 'belay-hooks'
import { type MemoryServer, toolOn } from './servers.ts'

const REAL_WORK_CALLS = 10
const TRIVIAL = { calls: 5, ms: 5 * 60_000 }

/** What a session has done, as far as reminders care. The lists hold servers' names. */
export type Progress = {
  since: number
  calls: number
  hasEdited: boolean
  searched: string[]
  saved: string[]
  closed: string[]
}

export function progressOf(session: State): Progress {
  return session.get<Progress>('progress') ?? noProgress()
}

function noProgress(): Progress {
  return { since: Date.now(), calls: 0, hasEdited: false, searched: [], saved: [], closed: [] }
}

export function startClock(session: State): void {
  session.update<Progress>('progress', (progress) => progress ?? noProgress())
}

/** Counts one call. Once the count no longer matters, an ordinary call costs no write. */
export function advance(
  session: State,
  event: HookEvent<'post-tool'>,
  servers: MemoryServer[],
): Progress {
  const known = progressOf(session)
  const next = after(known, event, servers)
  if (JSON.stringify(next) === JSON.stringify(known)) return known
  return session.update<Progress>('progress', (progress = known) => after(progress, event, servers))
}

function after(
  progress: Progress,
  event: HookEvent<'post-tool'>,
  servers: MemoryServer[],
): Progress {
  const hasWorked = succeeded(event)
  const called = servers.filter((server) => toolOn(server, event.tool))
  if (called.length === 0) {
    const isEdit = hasWorked && ['edit', 'delete', 'move'].includes(event.tool.kind)
    const calls = Math.min(progress.calls + 1, REAL_WORK_CALLS)
    return { ...progress, calls, hasEdited: progress.hasEdited || isEdit }
  }
  const withThoseThat = (
    names: string[],
    tools: (server: MemoryServer) => readonly unknown[],
  ): string[] => {
    const did = called.filter((server) => hasWorked && tools(server).includes(event.tool.mcp?.tool))
    return [...new Set([...names, ...did.map(({ name }) => name)])]
  }
  return {
    ...progress,
    searched: withThoseThat(progress.searched, ({ search }) => search),
    saved: withThoseThat(progress.saved, ({ save, close }) => [...save, close]),
    closed: withThoseThat(progress.closed, ({ close }) => [close]),
  }
}

export function succeeded({ status }: HookEvent<'post-tool'>): boolean {
  return status !== 'failed'
}

export function isRealWork({ hasEdited, calls }: Progress): boolean {
  return hasEdited || calls >= REAL_WORK_CALLS
}

export function isTrivial({ calls, since }: Progress): boolean {
  return calls < TRIVIAL.calls && Date.now() - since < TRIVIAL.ms
}
