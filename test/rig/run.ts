import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Session } from './clients/client.ts'
import { CLIENTS, type ClientId, isInstalled } from './clients/index.ts'
import { type Job, type Outcome, runInNamespace } from './namespace.ts'
import { assertScratch } from './scratch.ts'
import { compile, type Step } from './script.ts'

export interface RunOptions extends Session {
  /** After the last one, the model answers "Done." */
  steps: readonly Step[]
  env?: Readonly<Record<string, string>>
  timeoutMs?: number
  /** The model answers every request with this HTTP status. */
  failWith?: number
  /** A module whose default export starts a server beside the model. It is given the `home`. */
  service?: string
}

export interface Run extends Outcome {
  /** Every string in every request, unescaped. */
  modelText: string
  modelSaw(text: string): boolean
  /** How often the main agent asked the model. Subagents, titles and summaries do not count. */
  mainRequests: number
  /** The names of the tools that the model was offered, in any request. */
  tools: string[]
}

const DEFAULT_TIMEOUT_MS = 120_000
export const BASE_ENV = { SHELL: '/bin/bash', LANG: 'C.UTF-8', TERM: 'dumb', DO_NOT_TRACK: '1' }
const SETTINGS_FOLDER_VARIABLE = /(^|_)(HOME|CONFIG_DIR)$/

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : []
}

/** Runs one session of a real client, offline, with `steps` as its model's replies. */
export async function runClient(id: ClientId, options: RunOptions): Promise<Run> {
  const { home, cwd, steps, env = {}, timeoutMs = DEFAULT_TIMEOUT_MS } = options
  const { terminal, failWith } = options
  const movedSettings = Object.entries(env)
    .filter(([name]) => SETTINGS_FOLDER_VARIABLE.test(name))
    .map(([, folder]) => folder)
  for (const folder of [home, cwd, ...movedSettings]) assertScratch(folder)
  if (!isInstalled(id)) {
    throw new Error(`${id} is not installed. Run: npm ci --ignore-scripts --prefix test/clients`)
  }
  for (const folder of [home, cwd]) mkdirSync(folder, { recursive: true })

  const client = CLIENTS[id]
  const launch = client.prepare(options)
  const job: Job = {
    id,
    args: launch.args,
    cwd,
    env: { ...BASE_ENV, HOME: home, PWD: cwd, ...launch.env, ...env },
    lanes: compile(steps, client.dialect, cwd),
    timeoutMs,
    terminal,
    failWith,
    service: options.service,
  }
  const outcome = await runInNamespace<Outcome>(join(import.meta.dirname, 'inside.ts'), job)

  const modelText = outcome.requests.flatMap((request) => stringsIn(request.body)).join('\n')
  return {
    ...outcome,
    modelText,
    modelSaw: (text) => modelText.includes(text),
    mainRequests: outcome.requests.filter((request) => request.kind === 'main').length,
    tools: [...new Set(outcome.requests.flatMap(({ body }) => client.protocol.tools(body)))],
  }
}
