// The first process of a run's namespaces. It holds both Cursor's SDK and the scripted backend.
import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { installed } from '../clients/client.ts'
import { DUMMY_KEY, MODEL_URL } from '../model.ts'
import { enterNamespace } from '../namespace.ts'
import { MODEL, startBackend } from './backend.ts'
import type { CursorJob, CursorRun } from './run.ts'

const TIMEOUT_MS = 120_000

enterNamespace()
const job: CursorJob = JSON.parse(readFileSync('job.json', 'utf8'))
const outcomeFile = resolve('outcome.json')
const answers = await startBackend(job.requests, job.reply)
setTimeout(() => {
  throw new Error(`Cursor did not finish. It answered ${answers.length} requests.`)
}, TIMEOUT_MS)

Object.assign(process.env, job.env, { CURSOR_BACKEND_URL: MODEL_URL })
process.chdir(job.cwd)
const sdk = await import(pathToFileURL(installed('@cursor/sdk/dist/esm/index.js')).href)
const agent = await sdk.Agent.create({
  apiKey: DUMMY_KEY,
  model: { id: MODEL },
  local: { cwd: job.cwd, settingSources: ['user', 'project'] },
})
const { status, error } = await (await agent.send(job.prompt)).wait()
if (status !== 'finished') throw new Error(`Cursor's run failed: ${JSON.stringify(error)}`)
await agent[Symbol.asyncDispose]()

const outcome: CursorRun = { answers }
writeFileSync(outcomeFile, JSON.stringify(outcome))
process.exit(0)
