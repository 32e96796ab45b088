// The user may save a file while a call runs or waits for approval. No file system says who wrote
// a file, so this goes by what the call could have written, and by when the file was written.
import type { HookEvent } from '../../core/events.ts'
import type { Call } from './calls.ts'
import type { Change } from './changes.ts'
import { names } from './claims.ts'
import { isFileTool } from './read-only.ts'
import type { Tree } from './tree.ts'

/** What is written this close to the start or the end of a program's run is taken for its work. */
const MARGIN_MS = 2000
/** People save a file or two at a time. This many within a second or so are a program's work. */
const BURST = 5

type Result = Pick<HookEvent<'post-tool'>, 'tool' | 'status' | 'durationMs'>

/** The paths that changed during a call which has just ended, and that someone else may have written. */
export function findDoubtful(
  tree: Tree,
  call: Call,
  changes: readonly Change[],
  { tool, status, durationMs }: Result,
  endedAt: number,
): string[] {
  const paths = changes.map(({ path }) => path)
  // Agents refuse to edit a file that has changed since they read it.
  if (isFileTool(tool)) return status === 'failed' ? paths : []
  if (call.namesAll) return paths.filter((path) => !names(call, path))

  const startedAt = durationMs === undefined ? call.at : endedAt - durationMs
  const writes = paths.flatMap((path) => {
    const known = tree.get(path)
    // A file in a folder that was moved has an older time, which says nothing about the call.
    return known && known.ctimeMs > call.at ? { path, at: known.ctimeMs } : []
  })
  const isInBurst = burstsAmong(writes.map(({ at }) => at))
  const doubtful = writes.filter(({ path, at }) => {
    const isBeforeStart = at < startedAt - MARGIN_MS
    const isMidway = at > startedAt + MARGIN_MS && at < endedAt - MARGIN_MS
    return isBeforeStart || (isMidway && !isInBurst(at) && !names(call, path))
  })
  return doubtful.map(({ path }) => path)
}

/** Whether the user had time to save a file that the call changed too. */
export function wasOpenForLong({ at, endedAt }: Call): boolean {
  return endedAt !== null && endedAt - at > 2 * MARGIN_MS
}

function burstsAmong(times: readonly number[]): (time: number) => boolean {
  const secondOf = (time: number): number => Math.floor(time / 1000)
  const counts = new Map<number, number>()
  const countIn = (second: number): number => counts.get(second) ?? 0
  for (const second of times.map(secondOf)) counts.set(second, countIn(second) + 1)
  return (time) => {
    const second = secondOf(time)
    return countIn(second - 1) + countIn(second) + countIn(second + 1) >= BURST
  }
}
