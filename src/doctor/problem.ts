import type { Problem } from '../core/health.ts'

/** Splits a message of the form "Cause. Remedy." at its last sentence. */
export function problemIn(
  message: string,
  fallback = 'Mend it, then run `belay doctor`.',
): Problem {
  const [, problem, remedy] = message.match(/^(.+\.) ([A-Z].+)$/s) ?? []
  return problem && remedy ? { problem, remedy } : { problem: message, remedy: fallback }
}
