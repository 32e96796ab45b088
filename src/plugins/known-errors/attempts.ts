// Follows what an agent tries after a failure, to see what makes it go away.
import { addsOverride, areAlike } from './command-line.ts'
import { couldNotStart } from './error-line.ts'
import type { Fix } from './errors.ts'

/** After this many other calls, the agent has moved on. */
const MOST_CALLS = 6
/** After more steps than this, nobody can say which of them helped. */
const MOST_STEPS = 2

/** One shell call. Its texts are redacted. */
export interface Attempt {
  /** Absent for a script. */
  command: string | undefined
  hasWorked: boolean
  error: string | undefined
  onlyReads: boolean
}

export type Failure = {
  command: string
  error: string
  onlyReads: boolean
  /** How many shell calls have followed it. */
  calls: number
  /** Those of them that worked and may have changed something. */
  steps: string[]
}

/** The fix that an attempt proves, or the failure if it is still open, or neither. */
export function follow(failure: Failure, attempt: Attempt): { fix?: Fix; open?: Failure } {
  const { command, hasWorked, onlyReads } = attempt
  const { steps } = failure
  if (onlyReads && !failure.onlyReads) return keepOpen(failure, steps)
  if (command === undefined || addsOverride(failure.command, command)) return {}

  const isPast = hasWorked || hasGotFurther(failure, attempt)
  if (command === failure.command) {
    // With no step between, it was a passing fault.
    return isPast && steps.length > 0 ? { fix: { kind: 'first', fix: steps.join(' && ') } } : {}
  }
  if (isPast && areAlike(failure.command, command)) {
    return { fix: { kind: 'instead', fix: [...steps, command].join(' && ') } }
  }
  return keepOpen(failure, hasWorked && !onlyReads ? [...steps, command] : steps)
}

/** A test runner that starts and finds a failing test is past "command not found". */
function hasGotFurther(failure: Failure, { error }: Attempt): boolean {
  return couldNotStart(failure.error) && error !== undefined && !couldNotStart(error)
}

function keepOpen(failure: Failure, steps: string[]): { open?: Failure } {
  const calls = failure.calls + 1
  return calls < MOST_CALLS && steps.length <= MOST_STEPS
    ? { open: { ...failure, calls, steps } }
    : {}
}
