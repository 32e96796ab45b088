import { Worker } from 'node:worker_threads'
import { messageOf } from '../../core/errors.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import type { Jobs } from '../jobs.ts'

export interface Job {
  ticket: number
  name: keyof Jobs
  args: unknown[]
}

export interface Done {
  ticket: number
  value?: unknown
  error?: string
}

/** The same jobs as `localJobs`, done on a thread that starts when it is first needed. */
export function workerJobs(home: Home): Jobs {
  const waiting = new Map<number, (done: Done) => void>()
  let worker: Worker | undefined
  let tickets = 0

  const start = (): Worker =>
    new Worker(builtFile('worker.cjs'), { workerData: home.root })
      .on('message', (done: Done) => waiting.get(done.ticket)?.(done))
      .on('error', (error) => {
        worker = undefined
        for (const [ticket, settle] of waiting) settle({ ticket, error: messageOf(error) })
      })

  const call = (name: keyof Jobs, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const ticket = ++tickets
      worker ??= start()
      worker.postMessage({ ticket, name, args } satisfies Job)
      waiting.set(ticket, ({ value, error }) => {
        waiting.delete(ticket)
        if (error === undefined) resolve(value)
        else reject(new Error(error))
      })
    })

  return new Proxy({} as Jobs, {
    get:
      (_, name: keyof Jobs) =>
      (...args: unknown[]) =>
        call(name, args),
  })
}
