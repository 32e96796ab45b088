import { messageOf } from './errors.ts'

export type FailureCause =
  | 'event-timeout'
  | 'not-run'
  | 'payload-too-large'
  | 'timeout'
  | 'too-large'
  | 'exit'
  | 'threw'
  | 'grant'
  | 'output'

/** Why a hook's run counts for nothing. */
export class HookFailure extends Error {
  override name = 'HookFailure'
  override readonly cause: FailureCause

  constructor(cause: FailureCause, detail: string) {
    super(detail)
    this.cause = cause
  }

  static from(error: unknown): HookFailure {
    // By name, since each bundle has a class of its own.
    const isOne = error instanceof Error && error.name === 'HookFailure'
    return isOne ? (error as HookFailure) : new HookFailure('threw', messageOf(error))
  }
}
