// Plays real sessions through the built-ins, in this process and at the times they happened.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { mock } from 'node:test'
import { label } from '../src/core/context.ts'
import type { EventName } from '../src/core/events.ts'
import { type EventFields, sampleEvent } from '../src/core/sample.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { promptOrigin } from '../src/hosts/claude-code/protocol.ts'
import { memory } from '../src/plugins/memory/index.ts'
import { sum } from '../src/plugins/memory/search/sum.ts'
import { memoryDatabase } from '../src/plugins/memory/tables.ts'
import { prepareRun } from '../src/runtime/run-event.ts'
import { runAndCommit } from '../src/runtime/run-plugins.ts'
import { Runtime } from '../src/runtime/runtime.ts'
import { builtinSource } from '../src/runtime/sources/builtins.ts'
import { homeAt } from '../src/system/home.ts'
import { heading, report, skipped } from './report.ts'

const FOLDER = join(process.env.BELAY_DATA ?? '', 'recall/real/histories')
/** The weights were chosen on the first two, and checked on the third. */
const HISTORIES = ['entire-cli', 'context-evaluator', 'agentv']

interface Turn {
  id: string
  project: string
  session: string
  at: string
  ended: string
  branch: string | null
  prompt: string
  reply: string
  files: string[]
  status: 'finished' | 'interrupted' | 'unfinished'
  afterCompaction: boolean
  steering: string[]
  steeringAfter: (number | null)[]
}

/** Model-labelled: the earlier turns that would help a prompt, and those that are on its topic. */
interface Label {
  id: string
  weight: number
  relevant: string[]
  harmless: string[]
}

interface Step {
  at: number
  turn: Turn
  name: EventName
  fields?: EventFields
  isRequest?: boolean
}

interface Told {
  /** The turns that were shown at a prompt, and all that its session had in view by then. */
  prompts: Map<string, { shown: string[]; inView: string[] }>
  characters: number
  sessions: number
}

export async function histories(): Promise<void> {
  heading('Real histories (model-labelled)')
  if (!existsSync(FOLDER)) {
    return skipped('histories', 'set BELAY_DATA to a folder with recall/real')
  }
  const all: Told[] = []
  for (const name of HISTORIES) {
    const told = await play(readLines<Turn>(name))
    score(name, [told])
    all.push(told)
  }
  score('all', all, true)
}

function readLines<Line>(name: string): Line[] {
  const lines = readFileSync(join(FOLDER, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
  return lines.map((line) => JSON.parse(line))
}

function stepsOf(turns: Turn[]): Step[] {
  const steps: Step[] = []
  for (const turn of turns) {
    const own = turns.filter(({ session }) => session === turn.session)
    const [start, end] = [Date.parse(turn.at), Date.parse(turn.ended)]
    const add = (at: number, name: EventName, fields?: EventFields, isRequest?: boolean): number =>
      steps.push({ at, turn, name, fields, isRequest })
    if (turn === own[0]) add(start, 'session-start')
    if (turn.afterCompaction) add(start, 'pre-compact')
    if (turn.afterCompaction) add(start, 'session-start', { reason: 'compact' })
    add(start, 'prompt', { prompt: turn.prompt, origin: promptOrigin(turn.prompt) }, true)
    if (turn.files.length > 0) add(start, 'post-tool', { paths: turn.files })
    for (const [index, after] of turn.steeringAfter.entries()) {
      if (after === null) continue
      add(Math.min(end, start + after * 1000), 'prompt', { prompt: turn.steering[index] })
    }
    if (turn.status === 'finished') add(end, 'turn-end', { reply: turn.reply })
    if (turn === own.at(-1)) add(end + 1000, 'session-end')
  }
  return steps.sort((a, b) => a.at - b.at)
}

async function play(turns: Turn[]): Promise<Told> {
  const cwd = mkdtempSync(join(tmpdir(), 'belay-'))
  execFileSync('git', ['init', '--quiet', cwd], { env: { PATH: process.env.PATH } })
  const home = homeAt(cwd)
  writeFileSync(home.config, '[memory]\ncapture = true')
  const runtime = new Runtime(home)
  const sessions = new Set(turns.map(({ session }) => session)).size
  const told: Told = { prompts: new Map(), characters: 0, sessions }
  const turnsByMemory = new Map<string, string[]>()
  const inView = new Map<string, string[]>()
  const unanswered = new Map<string, string[]>()
  mock.timers.enable({ apis: ['Date'] })
  try {
    for (const step of stepsOf(turns)) {
      const { id, session, prompt } = step.turn
      const context = await fire(runtime, cwd, step)
      const cited = context.match(/(?<=^- \[)\w+/gm) ?? []
      const shown = cited.flatMap((each) => turnsByMemory.get(each) ?? [])
      const before = step.name === 'pre-compact' ? [] : (inView.get(session) ?? [])
      inView.set(session, [...before, ...shown])
      told.characters += context.length
      if (step.isRequest) {
        told.prompts.set(id, { shown, inView: [...before, ...shown] })
        unanswered.set(session, [...(unanswered.get(session) ?? []), id])
      }
      if (step.name === 'turn-end' || step.name === 'session-end') {
        const stored = storedAt(runtime, step)
        const known = turnsByMemory.get(stored) ?? []
        turnsByMemory.set(stored, [...known, ...(unanswered.get(session) ?? [])])
        unanswered.delete(session)
      }
      if (context && process.env.BELAY_BENCH_LOG) {
        const entry = `## ${id} ${step.name}: ${JSON.stringify(prompt.slice(0, 200))}\n${context}\n`
        appendFileSync(process.env.BELAY_BENCH_LOG, entry)
      }
    }
    return told
  } finally {
    mock.timers.reset()
    await runtime.close()
    rmSync(cwd, { recursive: true })
  }
}

/** What memory adds to the agent's context. */
async function fire(runtime: Runtime, cwd: string, step: Step): Promise<string> {
  const { id: turn, session, branch, project } = step.turn
  mock.timers.setTime(step.at)
  if (branch) writeFileSync(join(cwd, '.git/HEAD'), `ref: refs/heads/${branch}\n`)
  const fields: EventFields = JSON.parse(
    JSON.stringify(step.fields ?? {}).replaceAll(`/repos/${project}`, cwd),
  )
  const paths = fields.paths?.map((path) => resolve(cwd, path))
  const where = { id: randomUUID(), host: claudeCode.id, session, turn, cwd, paths }
  const event = sampleEvent(step.name, { ...fields, ...where })
  const { capabilities } = claudeCode.protocol
  const run = prepareRun(runtime.home, event, { capabilities, env: {}, dryRun: false })
  const builtins = builtinSource(runtime, run)
  const open = async () => (await builtins.open()).filter(({ source }) => source === memory.name)
  const { runs } = await runAndCommit(run, [{ open }])
  const text = runs[0]?.answer?.context
  return text ? label({ source: memory.name, text }) : ''
}

/** The id of the memory that this step has made or added to, or else nothing. */
function storedAt(runtime: Runtime, { turn, at }: Step): string {
  const query = 'SELECT id FROM memories WHERE session = ? AND at = ?'
  const database = memoryDatabase(runtime.patientStore)
  return database.get<{ id: string }>(query, turn.session, new Date(at).toISOString())?.id ?? ''
}

function score(name: string, played: Told[], hasTargets = false): void {
  const prompts = new Map(played.flatMap((told) => [...told.prompts]))
  const labelled = readLines<Label>('labels').flatMap((each) => {
    const told = prompts.get(each.id)
    return told ? { ...each, ...told } : []
  })
  type Row = (typeof labelled)[number]
  const weigh = (rows: Row[]): number => sum(rows, ({ weight }) => weight)
  const share = (rows: Row[], test: (row: Row) => boolean): number =>
    (100 * weigh(rows.filter(test))) / weigh(rows)
  const canHelp = (row: Row): boolean => row.relevant.length > 0
  const isInjected = (row: Row): boolean => row.shown.length > 0
  const isFound = (row: Row): boolean => row.inView.some((id) => row.relevant.includes(id))
  const isOnTopic = (row: Row): boolean =>
    row.shown.some((id) => row.relevant.includes(id) || row.harmless.includes(id))

  const noise = share(
    labelled.filter((row) => !canHelp(row)),
    isInjected,
  )
  const characters = sum(played, (told) => told.characters) / sum(played, (told) => told.sessions)
  const figures = [
    ['injected where nothing would help', noise, '%', { atMost: 10 }],
    ['a helpful turn was in view', share(labelled.filter(canHelp), isFound), '%', { atLeast: 55 }],
    ['injections on topic', share(labelled.filter(isInjected), isOnTopic), '%', { atLeast: 85 }],
    ['characters a session', characters, '', { atMost: 1500 }],
  ] as const
  for (const [what, value, unit, target] of figures) {
    report(`${name}: ${what}`, value, unit, hasTargets ? target : undefined)
  }
}
