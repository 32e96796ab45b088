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
    return error instanceof HookFailure ? error : new HookFailure('threw', messageOf(error))
  }
}
