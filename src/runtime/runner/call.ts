import { runInTime, type Step } from '../../core/dispatch.ts'
import { messageOf } from '../../core/errors.ts'
import type { TaskResult } from './task.ts'

const LONGEST_PREPARATION_MS = 60_000

/** A task that is ready to be performed, wherever its plugin runs. */
export interface Call<Result = TaskResult> extends Pick<Step, 'prepare' | 'stop'> {
  perform: () => Promise<Result>
}

/** Performs a call outside the dispatcher. A timeout or a crash comes back as its `error`. */
export async function performInTime(call: Call, timeout: number): Promise<TaskResult> {
  const step = { ...call, source: '', may: [], timeout, run: call.perform }
  try {
    return (await runInTime(step, () => timeout * 1000 + LONGEST_PREPARATION_MS)) as TaskResult
  } catch (error) {
    return { error: messageOf(error) }
  }
}
