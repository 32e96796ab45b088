import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../core/errors.ts'
import type { HookContext } from '../core/plugin.ts'
import { isBusy } from '../store/sqlite.ts'
import { type StateOptions, stateFor } from '../store/state.ts'

const LONGEST_WAIT_MS = 2000
const PAUSE_MS = 2

/**
 * Runs Belay's own code with its state. The server's loop must not wait for a lock, so on meeting
 * one the work starts over a moment later; the state's journal makes that safe.
 */
export async function withState<Result>(
  options: Omit<StateOptions, 'onTrouble'>,
  warnings: string[],
  work: (state: HookContext['state']) => Result | Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + LONGEST_WAIT_MS
  const mayRetry = (error: unknown): boolean => isBusy(error) && Date.now() < deadline
  const onTrouble = (error: unknown): void => {
    if (mayRetry(error)) throw error
    warnings.push(describeTrouble(error))
  }
  for (;;) {
    try {
      return await work(stateFor({ ...options, onTrouble }))
    } catch (error) {
      if (!mayRetry(error)) throw error
      await sleep(PAUSE_MS)
    }
  }
}

export function describeTrouble(error: unknown): string {
  return `state could not be kept: ${messageOf(error)}`
}
