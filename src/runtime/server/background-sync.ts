import { existsSync } from 'node:fs'
import { messageOf } from '../../core/errors.ts'
import { log } from '../../store/log.ts'
import { killGroup, spawnGroup } from '../../system/group.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'

const SETTLE_MS = 3000
const BETWEEN_RUNS_MS = 60_000
const LONGEST_RUN_MS = 10 * 60_000

/** Syncs soon after activity, in a child, so that the server never holds the driver or the data. */
export class BackgroundSync {
  readonly #home: Home
  #timer?: NodeJS.Timeout
  #isRunning = false
  #notBefore = 0

  constructor(home: Home) {
    this.#home = home
  }

  schedule(): void {
    const wait = Math.max(SETTLE_MS, this.#notBefore - performance.now())
    this.#timer ??= setTimeout(() => this.#onDue(), wait).unref()
  }

  #onDue(): void {
    this.#timer = undefined
    if (!existsSync(this.#home.syncUrls)) return
    this.#notBefore = performance.now() + BETWEEN_RUNS_MS
    try {
      if (this.#isRunning) this.schedule()
      else this.#run()
    } catch (error) {
      this.#report(error)
    }
  }

  #run(): void {
    const child = spawnGroup(
      [process.execPath, builtFile('belay.cjs'), 'sync', 'background'],
      ['ignore', 'ignore', 'ignore', 'ignore', 'ignore'],
      { env: { ...process.env, BELAY_HOME: this.#home.root } },
    )
    this.#isRunning = true
    const deadline = setTimeout(() => killGroup(child), LONGEST_RUN_MS).unref()
    const finish = (): void => {
      clearTimeout(deadline)
      killGroup(child)
      this.#isRunning = false
    }
    child.on('exit', finish).on('error', (error) => {
      finish()
      this.#report(error)
    })
  }

  #report(error: unknown): void {
    log(this.#home, { kind: 'failure', text: `sync could not start: ${messageOf(error)}` })
  }
}
