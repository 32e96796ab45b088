import { idsOf } from '../../projects/index.ts'
import { openRecord } from '../../sessions/spool.ts'
import { localDay, readContextLengths, readLatencies } from '../../sessions/usage.ts'
import type { PageContext } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Day, Usage } from '../shapes.ts'

const DAYS = 14
const MOST_EVENTS = 20_000

/** Latency and added context in one project, over the last days. */
export function usage({ home, store }: PageContext, { project }: Input<'usage'>): Usage {
  const database = openRecord(store)
  const projectIds = idsOf(home, project)
  const since = midnight(1 - DAYS)
  const { latencies, isSample } = readLatencies(database, projectIds, since, MOST_EVENTS)
  const lengths = readContextLengths(database, projectIds, since)

  const days = Array.from({ length: DAYS }, (_, index): Day => {
    const offset = index + 1 - DAYS
    const day = localDay(midnight(offset))
    const given = lengths.filter((each) => each.day === day)
    return {
      day,
      latency: spreadOf(latencies.filter(isBetween(midnight(offset), midnight(offset + 1)))),
      context: Object.fromEntries(given.map(({ host, context }) => [host, context])),
    }
  })
  return { days, latency: spreadOf(latencies), events: latencies.length, isSample }
}

function midnight(daysFromToday: number): number {
  return new Date().setHours(24 * daysFromToday, 0, 0, 0)
}

function isBetween(from: number, to: number): (sample: { at: number }) => boolean {
  return ({ at }) => at >= from && at < to
}

function spreadOf(samples: readonly { ms: number }[]): Day['latency'] {
  if (samples.length === 0) return undefined
  const sorted = Float64Array.from(samples, ({ ms }) => ms).sort()
  const percentile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0
  return { median: percentile(0.5), p95: percentile(0.95) }
}
