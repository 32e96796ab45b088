import * as v from 'valibot'
import { UserError } from '../../../core/errors.ts'
import { type Fields, isFields } from '../../../core/json.ts'
import { KINDS, type Memory, SEVERITIES } from '../../../core/memory.ts'
import { plainJson } from '../../../core/text.ts'
import { type Draft, USER_WIDE } from '../memory.ts'
import { unwrapNumbers } from './numbers.ts'
import { readTime } from './time.ts'

const LONGEST_NAME = 500

const name = v.nullish(
  v.pipe(
    // A larger number has already lost digits to `JSON.parse`.
    v.union(
      [v.string(), v.pipe(v.number(), v.safeInteger('must be put in quotes'))],
      'must be text or a whole number',
    ),
    v.transform(String),
    v.maxLength(LONGEST_NAME, `may be ${LONGEST_NAME} characters long at most`),
    v.excludes('\0', 'may hold no NUL character'),
  ),
)
const flag = v.nullish(v.boolean('must be true or false'))

/** The keys that decide what is stored and where, so that a wrong value is a fault. */
const CORE = v.object(
  {
    text: v.string('must be text'),
    id: name,
    session: name,
    at: v.nullish(v.union([v.string(), v.number()], 'must be text or a number')),
    pinned: flag,
    userWide: flag,
    supersededBy: name,
  },
  'is missing',
)

/** Other tools use these names too. A value that does not fit is kept like an unknown key's. */
const DETAILS = new Map<string, v.GenericSchema>(
  Object.entries({
    kind: v.picklist(KINDS),
    severity: v.picklist(SEVERITIES),
    host: v.string(),
    agent: v.string(),
    author: v.string(),
    branch: v.string(),
    when: v.string(),
    files: v.array(v.string()),
    unattended: v.boolean(),
    promptLength: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  }),
)

/** A memory as it is exported and printed. It names no project, so it can move between machines. */
export function toLine({ id, text, project, extra, ...details }: Memory): Fields {
  return { id, text, ...details, ...(project === USER_WIDE && { userWide: true }), ...extra }
}

/** A value that holds lines, as JSON that is safe to print. */
export function formatJson(value: unknown, indent?: number): string {
  return unwrapNumbers(plainJson(value, indent))
}

export function fromLine(line: unknown, project: string): Draft {
  if (!isFields(line)) throw new UserError('It must be one object, such as {"text": "..."}.')
  const parsed = v.safeParse(CORE, line)
  if (!parsed.success) {
    const faults = parsed.issues.map((issue) => `"${v.getDotPath(issue)}" ${issue.message}.`)
    throw new UserError(faults.join(' '))
  }
  const { text, id, session, at, pinned, userWide, supersededBy } = parsed.output
  return {
    ...detailsOf(line),
    project: userWide ? USER_WIDE : project,
    text,
    id: id || undefined,
    session: session || undefined,
    at: at === '' || at === null || at === undefined ? undefined : readTime(at),
    pinned: pinned ?? undefined,
    supersededBy: supersededBy || undefined,
  }
}

function detailsOf(line: Fields): Partial<Memory> {
  const entries = Object.entries(line).filter(([key]) => !Object.hasOwn(CORE.entries, key))
  const fits = ([key, value]: [string, unknown]): boolean =>
    v.is(DETAILS.get(key) ?? v.never(), value)
  const others = entries.filter((entry) => !fits(entry))
  const extra = others.length > 0 ? Object.fromEntries(others) : undefined
  return { ...Object.fromEntries(entries.filter(fits)), extra } as Partial<Memory>
}
