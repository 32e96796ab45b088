import { UserError } from '../../../core/errors.ts'
import { clip } from '../../../core/text.ts'

const EPOCH = /^\d+(\.\d+)?$/
const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/

/** An ISO 8601 time or an epoch, in UTC. A time without a zone is taken to be in UTC. */
export function parseTime(value: string | number): string | undefined {
  const written = String(value).trim().toUpperCase()
  const time = EPOCH.test(written) ? fromEpoch(Number(written)) : fromIso(written)
  return Number.isNaN(time) ? undefined : new Date(time).toISOString()
}

export function readTime(value: string | number): string {
  const time = parseTime(value)
  if (time) return time
  throw new UserError(
    `"at" is ${clip(JSON.stringify(value), 40)}, which is ambiguous or no time. ` +
      'Write it as 2024-03-01T09:30:00Z, or as seconds or milliseconds since 1970.',
  )
}

/** From 1973 to 2286, where seconds, milliseconds and dates such as 20240301 cannot be confused. */
function fromEpoch(amount: number): number {
  if (amount >= 1e8 && amount < 1e10) return Math.round(amount * 1000)
  return amount >= 1e11 && amount < 1e13 ? amount : Number.NaN
}

function fromIso(written: string): number {
  const [, day, clock = '00:00', zone = 'Z'] = written.match(ISO) ?? []
  // `Date` would take the 30th of February for a day in March.
  if (!day || !new Date(day).toJSON()?.startsWith(day)) return Number.NaN
  const offset = zone === 'Z' || zone === 'UTC' ? 'Z' : zone.padEnd(5, '0')
  return Date.parse(`${day}T${clock.replace(',', '.')}${offset}`)
}
