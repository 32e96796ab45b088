import { DAY_MS } from '../../../core/time.ts'

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const MONTH =
  '(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|' +
  'sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)'
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`
/** The most exact first. A month alone needs a preposition, since "may" and "march" are verbs. */
const FORMS = [
  String.raw`${YEAR}-(?<month>\d\d)(?:-(?<day>\d\d))?`,
  `${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} ${DAY}(?:,? ?${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `(?:in|during|of|last|early|late) ${MONTH}`,
  `(?:in|during) ${YEAR}`,
].map((form) => new RegExp(String.raw`\b${form}\b`, 'i'))

/** From and to how many days ago. */
const RELATIVE: readonly (readonly [RegExp, number, number])[] = [
  [/\btoday\b/i, 1, 0],
  [/\b(?:yesterday|last night)\b/i, 2, 0.5],
  [/\bthis week\b/i, 7, 0],
  [/\blast week\b/i, 14, 3],
  [/\blast month\b/i, 62, 14],
]

/** In milliseconds since 1970. */
export interface Period {
  from: number
  to: number
}

/** The time that a query names. A date without a year is the last such one up to `now`. */
export function periodOf(query: string, now: number): Period | undefined {
  const named = FORMS.map((form) => form.exec(query)?.groups).find(Boolean)
  if (named) {
    const year = Number(named.year ?? new Date(now).getUTCFullYear())
    const period = within(year, named.month, named.day)
    return named.year || period.from <= now ? period : within(year - 1, named.month, named.day)
  }
  const [, from, to = 0] = RELATIVE.find(([form]) => form.test(query)) ?? []
  return from ? { from: now - from * DAY_MS, to: now - to * DAY_MS } : undefined
}

/** With half a day to spare, since the query's time zone is not known. */
export function isWithin({ from, to }: Period, at: number): boolean {
  return at >= from - DAY_MS / 2 && at < to + DAY_MS / 2
}

function within(year: number, monthName?: string, day?: string): Period {
  if (!monthName) return { from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) }
  const month = (Number(monthName) || MONTHS.indexOf(monthName.slice(0, 3).toLowerCase()) + 1) - 1
  if (!day) return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) }
  const from = Date.UTC(year, month, Number(day))
  return { from, to: from + DAY_MS }
}
