import { redactPatterns } from './secret-patterns.ts'
import { blankOut } from './secret-spans.ts'

// Every token that secretlint knows has a run this long, and setting it up costs 0.2 ms a call.
const TOKEN_RUN = /[\w+/-]{24}/

/** The thorough redaction, for text that is about to be stored: secretlint, then the patterns. */
export async function redact(text: string): Promise<string> {
  if (!TOKEN_RUN.test(text)) return redactPatterns(text)
  // Loading secretlint takes longer than answering an event, so only storing pays for it.
  const { findSecrets } = await import('./secretlint.ts')
  return redactPatterns(blankOut(text, await findSecrets(text)))
}
