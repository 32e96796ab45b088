import { activityDatabase, localDay } from '../../plugins/audit/activity.ts'
import type { Store } from '../../store/store.ts'
import type { Day, Usage } from '../shapes.ts'

const DAYS = 14
const MOST_SAMPLES = 20_000

/** Latency and added context over the last days, for all projects together. */
export function usage(store: Store): Usage {
  const database = activityDatabase(store)
  const samples = database
    .all<{ at: number; ms: number }>(
      'SELECT at, ms FROM moments ORDER BY rowid DESC LIMIT ?',
      MOST_SAMPLES,
    )
    .filter(isBetween(midnight(1 - DAYS), midnight(1)))

  const days = Array.from({ length: DAYS }, (_, index): Day => {
    const offset = index + 1 - DAYS
    const day = localDay(midnight(offset))
    const added = database.all<{ host: string; context: number }>(
      'SELECT host, context FROM days WHERE day = ?',
      day,
    )
    return {
      day,
      latency: spreadOf(samples.filter(isBetween(midnight(offset), midnight(offset + 1)))),
      context: Object.fromEntries(added.map(({ host, context }) => [host, context])),
    }
  })
  return { days, latency: spreadOf(samples), samples: samples.length }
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
