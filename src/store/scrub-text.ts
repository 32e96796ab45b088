import { withoutLabelled } from '../core/context.ts'
import { clip } from '../core/text.ts'
import { redact } from './redact.ts'
import { withoutPrivate } from './secrets/private.ts'

const LONGEST_PROMPT = 2000
const LONGEST_REPLY = 6000
/** Redacted along with what is kept, so that a secret across the cut is still seen whole. */
const MARGIN = 8000

/** Without private spans, Belay's own injections and secrets. */
export function scrubText(text: string): string {
  // SQLite drivers disagree on text with a NUL in it.
  return redact(withoutLabelled(withoutPrivate(text)).replaceAll('\0', ''))
}

/** What may be stored of a prompt. */
export function scrubPrompt(prompt: string): string {
  return scrubAndClip(prompt, LONGEST_PROMPT)
}

/** What may be stored of a reply. */
export function scrubReply(reply: string): string {
  return scrubAndClip(reply, LONGEST_REPLY)
}

function scrubAndClip(text: string, length: number): string {
  const visible = withoutLabelled(withoutPrivate(text)).trim()
  return clip(scrubText(visible.slice(0, length + MARGIN)), length)
}
