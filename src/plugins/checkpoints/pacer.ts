import { setImmediate as nextTurn } from 'node:timers/promises'

const STEPS_BETWEEN_PAUSES = 256

/**
 * Checkpoints are taken on the thread that answers every session. A long loop calls the function
 * that this returns at each step, and now and then gets a promise by which to let the others in.
 */
export function pacer(): () => Promise<void> | undefined {
  let steps = 0
  return () => (++steps % STEPS_BETWEEN_PAUSES === 0 ? nextTurn() : undefined)
}
