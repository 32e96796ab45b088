import { openRecord } from '../../sessions/spool.ts'
import { localDay, readContextLengths, readLatencies } from '../../sessions/usage.ts'
import type { Store } from '../../store/store.ts'
import type { Day, Usage } from '../shapes.ts'

const DAYS = 14
const MOST_SAMPLES = 20_000

/** Latency and added context over the last days, for all projects together. */
export function usage(store: Store): Usage {
  const database = openRecord(store)
  const samples = readLatencies(database, MOST_SAMPLES).filter(
    isBetween(midnight(1 - DAYS), midnight(1)),
  )

  const days = Array.from({ length: DAYS }, (_, index): Day => {
    const offset = index + 1 - DAYS
    const day = localDay(midnight(offset))
    return {
      day,
      latency: spreadOf(samples.filter(isBetween(midnight(offset), midnight(offset + 1)))),
      context: readContextLengths(database, day),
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
