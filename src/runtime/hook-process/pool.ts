import type { Home } from '../../system/home.ts'
import { HookProcess } from './process.ts'

const MOST_PROCESSES = 8
const PATIENCE_MS = 150
const SPARE_LIFETIME_MS = 3000

/**
 * Lends hook processes, to one event at a time, so that a hook has the event's folder to itself
 * and a kill hits no bystander. There is one process, unless a slow hook keeps others waiting.
 */
export class Pool {
  readonly #home: Home
  readonly #all = new Set<HookProcess>()
  readonly #waiting: ((process: HookProcess) => void)[] = []
  #idle: HookProcess[] = []
  #outdated = new WeakSet<HookProcess>()
  #growth?: NodeJS.Timeout
  #shrinkage?: NodeJS.Timeout

  constructor(home: Home) {
    this.#home = home
  }

  borrow(): Promise<HookProcess> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve)
      this.#serve()
    })
  }

  giveBack(process: HookProcess): void {
    if (this.#outdated.has(process)) process.kill()
    this.#idle.push(process)
    this.#serve()
    if (this.#all.size > 1) {
      clearTimeout(this.#shrinkage)
      this.#shrinkage = setTimeout(() => this.#killIdle(1), SPARE_LIFETIME_MS).unref()
    }
  }

  /** After an edit: a module cannot be unloaded, nor its timers stopped, in any other way. */
  renew(): void {
    this.#outdated = new WeakSet(this.#all)
    this.#killIdle(0)
  }

  close(): void {
    for (const process of this.#all) process.kill()
  }

  #serve(): void {
    for (const process of this.#all) if (!process.isAlive) this.#all.delete(process)
    this.#idle = this.#idle.filter((process) => process.isAlive)
    while (this.#waiting.length > 0 && (this.#idle.length > 0 || this.#all.size === 0)) {
      this.#waiting.shift()?.(this.#idle.pop() ?? this.#start())
      // The queue is moving, so no hook is holding it up.
      this.#growth?.refresh()
    }
    if (this.#waiting.length === 0 || this.#growth) return
    this.#growth = setTimeout(() => {
      this.#growth = undefined
      if (this.#waiting.length > 0 && this.#all.size < MOST_PROCESSES) {
        this.#idle.push(this.#start())
      }
      this.#serve()
    }, PATIENCE_MS)
  }

  #start(): HookProcess {
    const process = new HookProcess(this.#home)
    this.#all.add(process)
    return process
  }

  #killIdle(keep: number): void {
    for (const process of this.#idle.slice(keep)) process.kill()
    this.#serve()
  }
}
