// `belay hook HOST EVENT`: answers one event in this process, and starts the server for the next.
import { writeFileSync } from 'node:fs'
import { loadConfig } from '../config/index.ts'
import { messageOf } from '../core/errors.ts'
import { hostById } from '../hosts/index.ts'
import { refreshLauncher } from '../launcher/install.ts'
import { currentHome, type Home } from '../system/home.ts'
import { handle } from './handle.ts'
import { readStdin } from './payload.ts'
import { normalizeEnvironment } from './request.ts'
import { Runtime } from './runtime.ts'

// Descriptors, because the streams around them take longer to load than a verdict takes.
const [STDOUT, STDERR] = [1, 2]

const [, host = '', native = '', requestId] = process.argv.slice(2)
answerOnce()

async function answerOnce(): Promise<never> {
  try {
    hostById(host)
    const home = currentHome()
    refreshLauncher(home)
    const runtime = new Runtime(home, {
      async observeLater(observation) {
        const { observeInNewProcess } = await import('./observe-later.ts')
        await observeInNewProcess(home, observation)
      },
    })
    const payload = await readStdin()
    const env = normalizeEnvironment(process.env)
    const reply = await handle(runtime, { id: requestId ?? newId(), host, native, env, payload })
    if (reply.stdout) writeFileSync(STDOUT, reply.stdout)
    if (reply.stderr) writeFileSync(STDERR, reply.stderr)
    await startServerIfWanted(home)
    runtime.close()
    process.exit(reply.exitCode)
  } catch (error) {
    writeFileSync(STDERR, `belay: ${messageOf(error)}\n`)
    process.exit(1)
  }
}

async function startServerIfWanted(home: Home): Promise<void> {
  if (process.platform === 'win32' || !loadConfig(home).value.server.enabled) return
  const { seemsToRun, startServer } = await import('./server/start.ts')
  // A request id means that the relay tried the server, and got no answer.
  if (requestId || !seemsToRun(home)) startServer(home)
}

function newId(): string {
  return `${process.pid}-${Date.now()}-${Math.random()}`
}
