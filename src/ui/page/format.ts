import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../core/time.ts'

type Time = number | string

function dates(options: Intl.DateTimeFormatOptions): (at: Time) => string {
  const format = new Intl.DateTimeFormat(undefined, options)
  return (at) => format.format(new Date(at))
}

export const clock = dates({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
export const date = dates({ month: 'short', day: 'numeric' })
export const day = dates({ dateStyle: 'full' })
export const fullTime = dates({ dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' })
export const compact = new Intl.NumberFormat(undefined, { notation: 'compact' }).format

export function duration(ms: number): string {
  if (ms < HOUR_MS) return `${Math.max(1, Math.round(ms / MINUTE_MS))} min`
  return ms < 2 * DAY_MS ? `${Math.round(ms / HOUR_MS)} h` : `${Math.round(ms / DAY_MS)} days`
}

export function ago(at: Time, now: number): string {
  const ms = now - new Date(at).getTime()
  return ms < MINUTE_MS ? 'just now' : `${duration(ms)} ago`
}

export function milliseconds(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`
}
