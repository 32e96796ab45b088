import type { ChildProcess } from 'node:child_process'
import { baseEnvironment } from '../../config/installation.ts'
import { HookFailure } from '../../core/failure.ts'
import { log } from '../../store/log.ts'
import { killGroup, spawnGroup } from '../../system/group.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import type { Module, ProcessTask, Request, Result } from './protocol.ts'

const MOST_LOGGED_PER_REQUEST = 16 * 1024
/** Garbage is collected sooner, which saves 35 MB all day. It sets no limit on what a hook keeps. */
const COLLECT_SOONER = '--max-semi-space-size=2'

/** The parent's end of one hook process. */
export class HookProcess {
  /** Settles when the process can take a request. */
  readonly started: Promise<unknown>
  readonly #child: ChildProcess
  readonly #sent = new Set<string>()
  readonly #results: Result[] = []
  #waiter?: { resolve: (result: Result) => void; reject: (error: Error) => void }
  #death?: HookFailure
  #logged = 0

  constructor(home: Home) {
    this.#child = spawnGroup(
      [process.execPath, COLLECT_SOONER, builtFile('hook-process.js')],
      ['ignore', 'pipe', 'pipe', 'ipc', 'ignore'],
      // V8's own format copies a long string, where JSON would escape and parse it.
      { cwd: '/', env: baseEnvironment(home), serialization: 'advanced' },
    )
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.on('data', (chunk: Buffer) => {
        const hasRoom = this.#logged < MOST_LOGGED_PER_REQUEST
        if (hasRoom) log(home, { kind: 'output', text: String(chunk) })
        this.#logged += chunk.length
      })
    }
    this.#child.on('message', (result: Result) => this.#receive(result))
    this.#child.on('error', ({ message }) => this.#die(new HookFailure('not-run', message)))
    this.#child.on('exit', (code, signal) => {
      const failure = new HookFailure('exit', `it ended its process (${signal ?? code})`)
      // Results that were sent before the end may still be in the pipe.
      setImmediate(() => this.#die(failure))
    })
    this.started = this.nextResult()
    this.started.catch(() => undefined)
  }

  get isAlive(): boolean {
    return this.#death === undefined
  }

  send(task: ProcessTask, modules: readonly Module[]): void {
    const newModules = modules
      .filter(({ key }) => !this.#sent.has(key))
      .map(({ key, path, name, code }) => ({ key, path, name, code }))
    for (const { key } of newModules) this.#sent.add(key)
    const request: Request = { task, keys: modules.map(({ key }) => key), newModules }
    this.#logged = 0
    // A failed send means that the process has died, which its exit reports.
    this.#child.send(request, () => undefined)
  }

  nextResult(): Promise<Result> {
    const arrived = this.#results.shift()
    if (arrived) return Promise.resolve(arrived)
    if (this.#death) return Promise.reject(this.#death)
    return new Promise((resolve, reject) => {
      this.#waiter = { resolve, reject }
    })
  }

  kill(): void {
    this.#die(new HookFailure('exit', 'its process was ended'))
  }

  #receive(result: Result): void {
    if (this.#waiter) this.#waiter.resolve(result)
    else this.#results.push(result)
    this.#waiter = undefined
  }

  #die(failure: HookFailure): void {
    if (this.#death) return
    this.#death = failure
    killGroup(this.#child)
    this.#waiter?.reject(failure)
  }
}
