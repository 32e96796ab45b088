import { HookFailure } from '../../core/failure.ts'
import type { Call } from '../runner/call.ts'
import type { Pool } from './pool.ts'
import type { HookProcess } from './process.ts'
import type { Module, ProcessTask, Result } from './protocol.ts'

/**
 * One event's use of a hook process. It borrows one from the pool when first needed, and another
 * if that one is killed.
 */
export class Lease {
  readonly #pool: Pool
  #process?: HookProcess
  /** The last request, and its modules whose results have not been taken yet. */
  #sent?: { task: ProcessTask; remaining: Module[] }
  #isOver = false

  constructor(pool: Pool) {
    this.#pool = pool
  }

  /**
   * Performs a task with one module. The modules that `follow` with the same task are sent along,
   * so that twenty hooks cost one request, and their own calls only take the results.
   */
  call(task: ProcessTask, module: Module, follow: readonly Module[] = []): Call<Result> {
    const isSent = (): boolean => this.#sent?.task === task && this.#sent.remaining[0] === module
    return {
      prepare: () => {
        if (this.#isBusy() && !isSent()) this.#discard()
        return this.#process ? undefined : this.#borrow()
      },
      perform: () => {
        if (!isSent()) this.#send(task, [module, ...follow])
        return this.#takeResult()
      },
      stop: () => this.#discard(),
    }
  }

  end(): void {
    this.#isOver = true
    if (this.#isBusy()) this.#discard()
    if (this.#process) this.#pool.giveBack(this.#process)
    this.#process = undefined
  }

  #isBusy(): boolean {
    return this.#sent !== undefined && this.#sent.remaining.length > 0
  }

  async #borrow(): Promise<void> {
    const process = await this.#pool.borrow()
    if (this.#isOver) return this.#pool.giveBack(process)
    this.#process = process
    await this.#discardOnFailure(process.started)
  }

  #send(task: ProcessTask, modules: Module[]): void {
    this.#process?.send(task, modules)
    this.#sent = { task, remaining: modules }
  }

  async #takeResult(): Promise<Result> {
    const sent = this.#sent
    if (!this.#process || !sent) throw new HookFailure('not-run', 'there is no hook process')
    const result = await this.#discardOnFailure(this.#process.nextResult())
    sent.remaining = result.isLast ? [] : sent.remaining.slice(1)
    return result
  }

  async #discardOnFailure<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work
    } catch (error) {
      // After a timeout, the lease may already have a new process that must be left alone.
      if (this.#process?.isAlive === false) this.#discard()
      throw error
    }
  }

  #discard(): void {
    this.#process?.kill()
    if (this.#process) this.#pool.giveBack(this.#process)
    this.#process = undefined
    this.#sent = undefined
  }
}
