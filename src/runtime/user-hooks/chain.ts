import type { Step } from '../../core/dispatch.ts'
import { HookFailure } from '../../core/failure.ts'
import type { Pool } from './pool.ts'
import type { HookProcess } from './process.ts'
import type { Module, Order, Result } from './protocol.ts'

type Link = Pick<Step, 'prepare' | 'run' | 'stop'>

/**
 * Presents modules to the dispatcher as separate steps, and sends them to the hook process as one
 * order: twenty hooks cost one round trip. After a kill the rest go to a fresh process.
 */
export class Chain {
  readonly #pool: Pool
  readonly #modules: readonly Module[]
  readonly #orderFor: (modules: Module[]) => Order
  #process?: HookProcess
  /** How many results the process has been asked for and has not been relieved of. */
  #owed = 0
  #isOver = false

  constructor(pool: Pool, modules: readonly Module[], orderFor: (modules: Module[]) => Order) {
    this.#pool = pool
    this.#modules = modules
    this.#orderFor = orderFor
  }

  link(module: Module, onResult?: (result: Result) => void): Link {
    const settle = (result: Result): unknown => {
      this.#owed = result.isLast ? 0 : this.#owed - 1
      onResult?.(result)
      if (result.error !== undefined) throw new HookFailure('threw', result.error)
      return result.value
    }
    const fail = (error: unknown): never => {
      // After a timeout the chain has moved on, and its process is no longer this link's.
      if (this.#process?.isAlive === false) this.#discard()
      throw error
    }
    return {
      prepare: () => (this.#process ? undefined : this.#borrow().catch(fail)),
      run: () => {
        const result = this.#resultOf(module)
        return result instanceof Promise ? result.then(settle, fail) : settle(result)
      },
      stop: () => this.#discard(),
    }
  }

  end(): void {
    this.#isOver = true
    if (this.#owed > 0) this.#discard()
    if (this.#process) this.#pool.giveBack(this.#process)
    this.#process = undefined
  }

  async #borrow(): Promise<void> {
    const process = await this.#pool.borrow()
    if (this.#isOver) return this.#pool.giveBack(process)
    this.#process = process
    await process.started
  }

  #resultOf(module: Module): Result | Promise<Result> {
    if (!this.#process) throw new HookFailure('not-run', 'there is no hook process')
    if (this.#owed === 0) {
      const rest = this.#modules.slice(this.#modules.indexOf(module))
      this.#owed = rest.length
      this.#process.send(this.#orderFor(rest))
    }
    return this.#process.take()
  }

  #discard(): void {
    this.#process?.kill()
    if (this.#process) this.#pool.giveBack(this.#process)
    this.#process = undefined
    this.#owed = 0
  }
}
