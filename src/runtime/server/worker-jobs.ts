import { Worker } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import type { Jobs } from '../jobs.ts'

const NO_TIMEOUT = -1

/** The same jobs as `localJobs`, done on a thread that starts when it is first needed. */
export function workerJobs(home: Home): Jobs {
  let running: BirpcReturn<Jobs> | undefined

  function start(): BirpcReturn<Jobs> {
    const thread = new Worker(builtFile('worker.cjs'), { workerData: home.root })
    const jobs = createBirpc<Jobs>(
      {},
      {
        post: (message) => thread.postMessage(message),
        on: (listener) => thread.on('message', listener),
        timeout: NO_TIMEOUT,
      },
    )
    thread.on('error', (error) => {
      running = undefined
      jobs.$close(error)
    })
    return jobs
  }

  function worker(): Jobs {
    running ??= start()
    return running
  }

  return {
    performBuiltin: (name, task) => worker().performBuiltin(name, task),
    record: (record) => worker().record(record),
    lastTurn: (host, path, turn) => worker().lastTurn(host, path, turn),
    sweep: () => worker().sweep(),
    finishJoins: (projectId) => worker().finishJoins(projectId),
  }
}
