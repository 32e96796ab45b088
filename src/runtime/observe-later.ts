// When the guard denies a call, the user's hooks have not been loaded. Their observers then run
// after the reply, so that a slow one cannot hold the denial up.
import { spawn } from 'node:child_process'
import { buffer } from 'node:stream/consumers'
import { deserialize, serialize } from 'node:v8'
import { baseEnvironment } from '../config/installation.ts'
import { log } from '../store/log.ts'
import type { Home } from '../system/home.ts'
import { builtFile } from '../system/package.ts'
import { toLogLines } from './answer.ts'
import { startRun } from './event-run.ts'
import { Lease } from './hook-process/lease.ts'
import { recordOutsideEvent } from './record.ts'
import { commitPlugins } from './run-plugins.ts'
import { type Observation, type Runtime, withRuntime } from './runtime.ts'
import { folderSource } from './sources/index.ts'

export async function observe(runtime: Runtime, observation: Observation): Promise<void> {
  const { folder, invocation, outcome } = observation
  const { event } = invocation
  const run = startRun(invocation)
  const source = folderSource(runtime, run, folder, new Lease(runtime.pool))
  const { reports } = await commitPlugins(run, [source], outcome)
  await recordOutsideEvent(runtime.home, runtime.store, invocation, event, run.entries)
  for (const line of toLogLines(reports.slice(outcome.reports.length), event)) {
    log(runtime.home, { ...line, host: event.host, session: event.session })
  }
}

/** For the one-shot entry, whose host waits until its process has ended. */
export function observeInNewProcess(home: Home, observation: Observation): Promise<void> {
  const child = spawn(process.execPath, [builtFile('belay.cjs'), 'observe'], {
    env: baseEnvironment(home),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  })
  return new Promise((resolve, reject) => {
    child.on('error', reject)
    child.stdin.on('error', reject).end(serialize(observation), resolve)
  })
}

/** `belay observe`: the process that `observeInNewProcess` starts. */
export async function observeFromStdin(home: Home): Promise<void> {
  const observation: Observation = deserialize(await buffer(process.stdin))
  await withRuntime(home, (runtime) => observe(runtime, observation))
}
