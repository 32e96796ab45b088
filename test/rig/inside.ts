// The first process of a run's namespaces. Whatever the client leaves running ends with it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync, readFileSync, writeFileSync } from 'node:fs'
import { CLIENTS } from './clients/index.ts'
import { startModel } from './model.ts'
import { enterNamespace, type Job, type Outcome } from './namespace.ts'
import { type Move, playInTerminal } from './terminal.ts'

type Ending = Omit<Outcome, 'requests' | 'unplayed'>

enterNamespace()

const job: Job = JSON.parse(readFileSync('job.json', 'utf8'))
const { protocol, executable } = CLIENTS[job.id]
const model = await startModel(protocol, job.lanes, job.failWith)
if (job.service) await (await import(job.service)).default(job.env.HOME)

const ending = await (job.terminal ? runInTerminal(job.terminal) : runHeadless())
const outcome: Outcome = { ...ending, requests: model.requests, unplayed: model.unplayed() }
writeFileSync('outcome.json', JSON.stringify(outcome))
process.exit(0)

async function runHeadless(): Promise<Ending> {
  // Files, because a background process could hold a pipe open long after the client is gone.
  const client = spawn(executable, job.args, {
    cwd: job.cwd,
    env: job.env,
    stdio: ['ignore', openSync('stdout', 'w'), openSync('stderr', 'w')],
    timeout: job.timeoutMs,
    killSignal: 'SIGKILL',
  })
  await once(client, 'exit')
  return {
    exitCode: client.exitCode,
    timedOut: client.killed,
    stdout: readFileSync('stdout', 'utf8'),
    stderr: readFileSync('stderr', 'utf8'),
    screens: [],
  }
}

async function runInTerminal(moves: readonly Move[]): Promise<Ending> {
  const { screens, timedOut } = await playInTerminal([executable, ...job.args], moves, job)
  return { exitCode: null, timedOut, stdout: screens.at(-1) ?? '', stderr: '', screens }
}
