// The first process of a run's namespaces. Whatever the client leaves running ends with it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync, readFileSync, writeFileSync } from 'node:fs'
import { CLIENTS } from './clients/index.ts'
import { startModel } from './model.ts'
import { enterNamespace, type Job, type Outcome } from './namespace.ts'

enterNamespace()

const job: Job = JSON.parse(readFileSync('job.json', 'utf8'))
const { protocol, executable } = CLIENTS[job.id]
const model = await startModel(protocol, job.lanes)

// Files, because a background process could hold a pipe open long after the client is gone.
const client = spawn(executable, job.args, {
  cwd: job.cwd,
  env: job.env,
  stdio: ['ignore', openSync('stdout', 'w'), openSync('stderr', 'w')],
  timeout: job.timeoutMs,
  killSignal: 'SIGKILL',
})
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
