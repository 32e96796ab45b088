// The server's second thread, which does the jobs that would hold up a verdict.
import { parentPort, workerData } from 'node:worker_threads'
import { messageOf } from '../../core/errors.ts'
import { Store } from '../../store/store.ts'
import { homeAt } from '../../system/home.ts'
import { localJobs } from '../jobs.ts'
import type { Done, Job } from './worker-jobs.ts'

const home = homeAt(workerData)
const store = new Store(home.root)
const jobs = localJobs(home, store)

parentPort?.on('message', async ({ ticket, name, args }: Job) => {
  const done: Done = { ticket }
  try {
    store.dropReplaced()
    done.value = await Reflect.apply(jobs[name], jobs, args)
  } catch (error) {
    done.error = messageOf(error)
  }
  parentPort?.postMessage(done)
})
