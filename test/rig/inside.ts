// The first process of a run's namespaces. Whatever the client leaves running ends with it.
import { type ChildProcess, type IOType, spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync, readFileSync, writeFileSync } from 'node:fs'
import { quote } from '../../src/system/quote.ts'
import { CLIENTS } from './clients/index.ts'
import { startModel } from './model.ts'
import { enterNamespace, type Job, type Outcome } from './namespace.ts'

enterNamespace()

const job: Job = JSON.parse(readFileSync('job.json', 'utf8'))
const { protocol, executable } = CLIENTS[job.id]
const model = await startModel(protocol, job.lanes, job.failWith)
if (job.service) await (await import(job.service)).default(job.env.HOME)

const client = job.inTerminalUntil
  ? startInTerminal(job.inTerminalUntil)
  : start(executable, job.args)
await once(client, 'exit')

const outcome: Outcome = {
  exitCode: client.exitCode,
  timedOut: client.killed,
  stdout: readFileSync('stdout', 'utf8'),
  stderr: readFileSync('stderr', 'utf8'),
  requests: model.requests,
  unplayed: model.unplayed(),
}
writeFileSync('outcome.json', JSON.stringify(outcome))
process.exit(0)

function start(
  program: string,
  args: string[],
  env = job.env,
  stdin: IOType = 'ignore',
): ChildProcess {
  // Files, because a background process could hold a pipe open long after the client is gone.
  return spawn(program, args, {
    cwd: job.cwd,
    env,
    stdio: [stdin, openSync('stdout', 'w'), openSync('stderr', 'w')],
    timeout: job.timeoutMs,
    killSignal: 'SIGKILL',
  })
}

/** Its input stays open, and no key is ever pressed. */
function startInTerminal(endsWith: string): ChildProcess {
  const line = `stty rows 40 cols 120; exec ${[executable, ...job.args].map(quote).join(' ')}`
  const env = { ...job.env, TERM: 'xterm-256color' }
  const terminal = start('script', ['-qfc', line, '/dev/null'], env, 'pipe')
  setInterval(() => {
    if (readFileSync(endsWith).length > 0) terminal.kill('SIGKILL')
  }, 100)
  return terminal
}
