import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../core/errors.ts'
import type { States } from '../core/hook-context.ts'
import { isBusy } from './sqlite.ts'
import { type StateOptions, stateFor } from './state.ts'

const PAUSE_MS = 2
const LONGEST_WAIT_MS = 5000

/**
 * Waits for a database's lock without blocking the thread, by starting `work` over a moment later.
 * Gives up after `waitMs`. `mayRetry` lets the work tell a lock that it can still wait for.
 */
export async function retryWhileLocked<Result>(
  waitMs: number,
  work: (mayRetry: (error: unknown) => boolean) => Result | Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + waitMs
  for (;;) {
    let isRetrying = false
    const mayRetry = (error: unknown): boolean => {
      isRetrying ||= isBusy(error) && Date.now() < deadline
      return isRetrying
    }
    try {
      return await work(mayRetry)
    } catch (error) {
      if (!mayRetry(error)) throw error
      await sleep(PAUSE_MS)
    }
  }
}

/** An agent waits for the verdict on a call, so state may hold that up for only a moment. */
export function lockWaitAt(event: string): number {
  return event === 'pre-tool' ? 300 : 2000
}

export interface WithStateOptions extends Omit<StateOptions, 'onError'> {
  /** How long the state itself waits for a lock. */
  waitMs: number
  /** Told if the store fails. The work then goes on with its state in memory. */
  report: (warning: string) => void
}

/** Runs `work` with a plugin's state. Starting over is safe, because the state has a journal. */
export function withState<Result>(
  { waitMs, report, ...options }: WithStateOptions,
  work: (state: States) => Result | Promise<Result>,
): Promise<Result> {
  const stateDeadline = Date.now() + waitMs
  // State can go on in memory. Any other lock would fail the work, so it is waited for longer.
  return retryWhileLocked(LONGEST_WAIT_MS, (mayRetry) => {
    const onError = (error: unknown): void => {
      if (Date.now() < stateDeadline && mayRetry(error)) throw error
      report(`state could not be kept: ${messageOf(error)}`)
    }
    return work(stateFor({ ...options, onError }))
  })
}
