// The server's second thread, which does the jobs that would hold up a verdict.
import { parentPort, workerData } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { Store } from '../../store/store.ts'
import { homeAt } from '../../system/home.ts'
import { localJobs } from '../jobs.ts'

const home = homeAt(workerData)
const store = new Store(home.root)

parentPort?.on('message', () => store.dropReplaced())
createBirpc(localJobs(home, store), {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
})
