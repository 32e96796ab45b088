const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

type Time = number | string

function dates(options: Intl.DateTimeFormatOptions): (at: Time) => string {
  const format = new Intl.DateTimeFormat(undefined, options)
  return (at) => format.format(new Date(at))
}

export const clock = dates({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
export const date = dates({ month: 'short', day: 'numeric' })
export const fullTime = dates({ dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' })
export const compact = new Intl.NumberFormat(undefined, { notation: 'compact' }).format

export function duration(ms: number): string {
  if (ms < HOUR) return `${Math.max(1, Math.round(ms / MINUTE))} min`
  return ms < 2 * DAY ? `${Math.round(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`
}

export function ago(at: Time): string {
  const ms = Date.now() - new Date(at).getTime()
  return ms < MINUTE ? 'just now' : `${duration(ms)} ago`
}

export function milliseconds(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`
}
