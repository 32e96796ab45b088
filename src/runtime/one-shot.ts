import { writeSync } from 'node:fs'
import { messageOf } from '../core/errors.ts'
import { hostById } from '../hosts/index.ts'
import { Store } from '../store/store.ts'
import { currentHome } from '../system/home.ts'
import { Engine } from './engine.ts'
import { handle } from './handle.ts'
import { readPayload } from './payload.ts'
import { pickVariables } from './request.ts'
import { startServer } from './server/start.ts'

const STDERR = 2

/** `belay hook HOST EVENT`: answers one event in this process, and starts the server for the next. */
export async function answerOnce(host: string, native: string, id = newId()): Promise<never> {
  try {
    hostById(host)
    const home = currentHome()
    const engine = new Engine(home, new Store(home.root))
    const payload = await readPayload(process.stdin)
    const env = pickVariables(process.env)
    const reply = await handle(engine, { id, host, native, env, payload })
    engine.close()
    if (reply.stdout) await new Promise((done) => process.stdout.write(reply.stdout, done))
    if (reply.stderr) await new Promise((done) => process.stderr.write(reply.stderr, done))
    startServer(home)
    // Leaving at once also skips closing the databases, which would checkpoint and sync them.
    process.exit(reply.exitCode)
  } catch (error) {
    writeSync(STDERR, `belay: ${messageOf(error)}\n`)
    process.exit(1)
  }
}

function newId(): string {
  return `${process.pid}-${Date.now()}-${Math.random()}`
}
