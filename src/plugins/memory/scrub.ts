import { UserError } from '../../core/errors.ts'
import { isFields } from '../../core/json.ts'
import type { Memory } from '../../core/memory.ts'
import { redact, redactId } from '../../store/redact.ts'
import { scrubText } from '../../store/scrub-text.ts'
import { REDACTED } from '../../store/secrets/spans.ts'
import { defaultId, fingerprintOf } from './fingerprint.ts'
import { type Draft, LONGEST_TEXT } from './memory.ts'

const ID_FIELD = /^(?:session|supersededBy|author|agent|ids?)$|_ids?$|Ids?$/

declare const isScrubbed: unique symbol

/** A memory that is fit to be stored. `scrub` is the only way to one. */
export type Scrubbed = Memory & { fingerprint: string; hasOwnId: boolean; [isScrubbed]: true }

/** `stored` is the text that the memory has already, which stays whole unless it is edited. */
export function scrub(draft: Draft, stored?: string): Scrubbed {
  const { project, text: raw, id, ...details } = draft
  if (raw.length > LONGEST_TEXT) {
    throw new UserError(`A memory may be ${LONGEST_TEXT} characters long at most. Split this one.`)
  }
  const text = raw === stored ? raw : scrubText(raw)
  if (text.trim() === '') throw new UserError('There is no text to remember.')
  const fingerprint = fingerprintOf({ kind: details.kind, text })
  return {
    kind: 'note',
    at: new Date().toISOString(),
    ...redactDetails(details),
    project,
    text,
    fingerprint,
    id: id === undefined ? defaultId(fingerprint) : redactId(id),
    hasOwnId: id !== undefined,
  } as Scrubbed
}

/** A stored memory as it may be shown or synced: it may be older than the redactor. */
export function redactMemory({ id, project, text, ...details }: Memory): Memory {
  return { ...redactDetails(details), id, project, text: redact(text) || REDACTED }
}

function redactDetails<Details>(details: Details): Details {
  return JSON.parse(JSON.stringify(details, redactValue))
}

/** A value may be known for a secret only by its key, so the two are looked at together. */
function redactValue(key: string, value: unknown): unknown {
  if (isFields(value)) {
    const entries = Object.entries(value).map(([name, each]) => [redact(name), each])
    return Object.fromEntries(entries)
  }
  if (typeof value !== 'string') return value
  const redactField = ID_FIELD.test(key) ? redactId : redact
  const alone = redactField(value)
  const pair = JSON.stringify({ [key]: alone })
  return alone !== value || redactField(pair) === pair ? alone : REDACTED
}
