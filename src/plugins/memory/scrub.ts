import { UserError } from '../../core/errors.ts'
import { isFields } from '../../core/json.ts'
import type { Memory } from '../../core/memory.ts'
import { redact } from '../../store/redact.ts'
import { scrubText } from '../../store/scrub-text.ts'
import { defaultId, fingerprintOf } from './fingerprint.ts'
import { type Draft, LONGEST_TEXT } from './memory.ts'

declare const isScrubbed: unique symbol

/** A memory that is fit to be stored. `scrub` is the only way to one. */
export type Scrubbed = Memory & { fingerprint: string; hasOwnId: boolean; [isScrubbed]: true }

export async function scrub({ project, text: raw, id, ...details }: Draft): Promise<Scrubbed> {
  if (raw.length > LONGEST_TEXT) {
    throw new UserError(`A memory may be ${LONGEST_TEXT} characters long at most. Split this one.`)
  }
  const text = scrubText(raw)
  if (text.trim() === '') throw new UserError('There is no text to remember.')
  const fingerprint = fingerprintOf({ kind: details.kind, text })
  const safeDetails: Partial<Memory> = JSON.parse(JSON.stringify(details, redactValue))
  return {
    kind: 'note',
    at: new Date().toISOString(),
    ...safeDetails,
    project,
    text,
    fingerprint,
    id: id === undefined ? defaultId(fingerprint) : redact(id),
    hasOwnId: id !== undefined,
  } as Scrubbed
}

/** A value may be known for a secret only by its key, so the two are looked at together. */
function redactValue(key: string, value: unknown): unknown {
  if (isFields(value)) {
    const entries = Object.entries(value).map(([name, each]) => [redact(name), each])
    return Object.fromEntries(entries)
  }
  if (typeof value !== 'string') return value
  const alone = redact(value)
  const pair = JSON.stringify({ [key]: alone })
  return alone !== value || redact(pair) === pair ? alone : '[redacted]'
}
