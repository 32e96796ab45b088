// Time is linear because every repetition in the patterns either has a bound or ends its pattern,
// where it cannot fail and be tried again from the next character.

import { findKnownFormats } from './secrets/formats.ts'
import { findAnnounced } from './secrets/leads.ts'
import { findPasswords } from './secrets/passwords.ts'
import { withoutPrivate } from './secrets/private.ts'
import { findRandomValues } from './secrets/random-values.ts'
import { blankOut } from './secrets/spans.ts'
import { findKeysInUrls } from './secrets/urls.ts'

const MOST_PASSES = 3
/** Such as a tool's name or a status. */
const SHORT_WORD = /^[A-Za-z]{0,12}$/

/** Leaves out `<private>` spans, and replaces secrets with `[redacted]`. */
export function redact(text: string): string {
  if (SHORT_WORD.test(text)) return text
  let current = text
  // Removing one secret can bring another within reach of the word that gives it away.
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const named = redactId(withoutPrivate(current))
    const guessed = [findRandomValues, findKeysInUrls, findPasswords].flatMap((find) => find(named))
    const next = blankOut(named, guessed)
    if (next === current) break
    current = next
  }
  return current
}

/** For an id, which is random by design: only a known form or a name makes it a secret. */
export function redactId(text: string): string {
  const withoutFormats = blankOut(text, findKnownFormats(text))
  return blankOut(withoutFormats, findAnnounced(withoutFormats))
}
