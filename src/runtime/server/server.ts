import { once } from 'node:events'
import { existsSync, rmSync, watch } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { loadConfig } from '../../config/index.ts'
import { loadInstallation } from '../../config/installation.ts'
import { messageOf } from '../../core/errors.ts'
import { MINUTE_MS } from '../../core/time.ts'
import { log } from '../../store/log.ts'
import { stampOf } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import { dedupeInMemory } from '../dedupe.ts'
import { handle } from '../handle.ts'
import { observe } from '../observe-later.ts'
import { Runtime } from '../runtime.ts'
import { SOCKET } from './address.ts'
import { BackgroundSync } from './background-sync.ts'
import { frameReply, HEARTBEAT, readRequest } from './framing.ts'
import { workerJobs } from './worker-jobs.ts'

const HEARTBEAT_MS = 500
const LONGEST_FAREWELL_MS = 2000

/**
 * Answers events until it is idle, upgraded or told to go. It is a cache: whenever it hangs up
 * without an answer, the relay runs the same event one-shot.
 */
export class Server {
  readonly #home: Home
  readonly #runtime: Runtime
  readonly #sync: BackgroundSync
  /** As the launcher names it. An upgrade by pnpm moves a link, and leaves our own files alone. */
  readonly #entry: string
  readonly #build: string
  readonly #listener = createServer({ allowHalfOpen: true }, (socket) => this.#answer(socket))
  #idleTimer?: NodeJS.Timeout
  #inFlight = 0
  #isLeaving = false

  constructor(home: Home) {
    this.#home = home
    this.#entry = loadInstallation(home)?.entry ?? builtFile('belay.cjs')
    this.#build = stampOf(this.#entry)
    this.#sync = new BackgroundSync(home)
    this.#runtime = new Runtime(home, {
      background: workerJobs(home),
      dedupe: dedupeInMemory(),
      observeLater: (observation) => void setImmediate(() => observe(this.#runtime, observation)),
    })
  }

  /** The working folder must be the home's `run`, and the lock held. */
  async listen(): Promise<void> {
    rmSync(SOCKET, { force: true })
    await once(this.#listener.listen(SOCKET), 'listening')
    this.#sync.schedule()
    const idleMs = loadConfig(this.#home).value.server.idle_minutes * MINUTE_MS
    this.#idleTimer = setTimeout(() => {
      if (this.#inFlight === 0) this.leave()
      else this.#idleTimer?.refresh()
    }, idleMs)
    try {
      watch('.', () => existsSync(SOCKET) || this.leave()).on('error', () => this.leave())
    } catch {
      // With no watches left, `belay server stop` kills it after a wait.
    }
  }

  leave(): void {
    if (this.#isLeaving) return
    this.#isLeaving = true
    this.#listener.close()
    if (this.#inFlight === 0) this.#exit()
    setTimeout(() => this.#exit(), LONGEST_FAREWELL_MS)
  }

  async #answer(socket: Socket): Promise<void> {
    socket.on('error', () => socket.destroy())
    const heartbeat = setInterval(() => socket.write(HEARTBEAT), HEARTBEAT_MS)
    let answer = ''
    this.#inFlight++
    try {
      const request = await readRequest(socket)
      if (this.#isOutdated()) this.leave()
      else if (request) answer = frameReply(await handle(this.#runtime, request))
    } catch (error) {
      log(this.#home, { kind: 'failure', text: `the server failed: ${messageOf(error)}` })
    }
    clearInterval(heartbeat)
    socket.end(answer)
    // Callers that are turned away must not keep it from making way for a server of their own.
    if (answer) this.#idleTimer?.refresh()
    this.#sync.schedule()
    if (--this.#inFlight === 0 && this.#isLeaving) this.#exit()
  }

  #isOutdated(): boolean {
    return stampOf(this.#entry) !== this.#build || !loadConfig(this.#home).value.server.enabled
  }

  #exit(): never {
    this.#runtime.close()
    process.exit(0)
  }
}
