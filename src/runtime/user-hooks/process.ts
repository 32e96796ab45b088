import type { ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import { baseEnvironment } from '../../config/installation.ts'
import { HookFailure } from '../../core/failure.ts'
import { log } from '../../store/log.ts'
import { killGroup, spawnGroup } from '../../system/group.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import type { Message, Order, Result, SentOrder } from './protocol.ts'
import { openTally, readTally } from './tally.ts'

const MOST_LOGGED_PER_ORDER = 16 * 1024
const STALL_MS = 20

/** The parent's end of one hook process. */
export class HookProcess {
  /** Settles when the process can take an order. */
  readonly started: Promise<void>
  readonly #child: ChildProcess
  readonly #sent = new Set<string>()
  readonly #results: Result[] = []
  #waiter?: { resolve: (result: Result) => void; reject: (error: Error) => void }
  #death?: HookFailure
  #logged = 0
  readonly #tally = openTally()
  #received = 0
  #silentPassedOn = 0
  readonly #stall = setTimeout(() => this.#catchUp(), STALL_MS).unref()

  constructor(home: Home) {
    this.#child = spawnGroup(
      [process.execPath, builtFile('hook-process.js'), this.#tally ? '--tally' : ''],
      ['ignore', 'pipe', 'pipe', 'ipc', this.#tally],
      // V8's own format copies a long string, where JSON would escape and parse it.
      { cwd: '/', env: baseEnvironment(home), serialization: 'advanced' },
    )
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.on('data', (chunk: Buffer) => {
        if (this.#logged < MOST_LOGGED_PER_ORDER) log(home, { kind: 'output', text: String(chunk) })
        this.#logged += chunk.length
      })
    }
    this.#child.on('message', (message: Message) => this.#receive(message))
    this.#child.on('error', ({ message }) => this.#die(new HookFailure('not-run', message)))
    this.#child.on('exit', (code, signal) => {
      const failure = new HookFailure('exit', `it ended its process (${signal ?? code})`)
      // Answers that were sent before the end may still be in the pipe.
      setImmediate(() => {
        this.#catchUp()
        this.#die(failure)
      })
    })
    this.started = this.#next().then(() => undefined)
    this.started.catch(() => undefined)
  }

  get isAlive(): boolean {
    return this.#death === undefined
  }

  send(order: Order): void {
    const fresh = order.modules.filter(({ key }) => !this.#sent.has(key))
    for (const { key } of fresh) this.#sent.add(key)
    const sent: SentOrder = {
      ...order,
      modules: fresh.map(({ key, path, name, code }) => ({ key, path, name, code })),
      keys: order.modules.map(({ key }) => key).join(),
    }
    this.#logged = 0
    // A failed send means that the process has died, which its exit reports.
    this.#child.send(sent, () => undefined)
  }

  /** The next result, at once if it has arrived already. */
  take(): Result | Promise<Result> {
    return this.#results.shift() ?? this.#next()
  }

  kill(): void {
    this.#die(new HookFailure('exit', 'its process was ended'))
  }

  #next(): Promise<Result> {
    if (this.#death) return Promise.reject(this.#death)
    this.#stall.refresh()
    return new Promise((resolve, reject) => {
      this.#waiter = { resolve, reject }
    })
  }

  #receive({ result, silent }: Message): void {
    this.#passOnSilent(silent)
    this.#silentPassedOn = 0
    this.#received++
    this.#passOn(result)
  }

  /** Finds out which hook is running, so that the right one is timed and blamed. */
  #catchUp(): void {
    if (!this.#tally || !this.#waiter || this.#death) return
    const { sent, silent } = readTally(this.#tally)
    // Otherwise the count is an old one, or a message is on its way and must come first.
    if (sent === this.#received) this.#passOnSilent(silent)
    this.#stall.refresh()
  }

  #passOnSilent(silent: number): void {
    for (; this.#silentPassedOn < silent; this.#silentPassedOn++) this.#passOn({})
  }

  #passOn(result: Result): void {
    if (this.#waiter) this.#waiter.resolve(result)
    else this.#results.push(result)
    this.#waiter = undefined
  }

  #die(failure: HookFailure): void {
    if (this.#death) return
    this.#death = failure
    killGroup(this.#child)
    if (this.#tally) closeSync(this.#tally)
    this.#waiter?.reject(failure)
  }
}
