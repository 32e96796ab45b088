import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { InvalidArgumentError, Option } from 'commander'
import { TRAIL_TYPES, type TrailEntry } from '../../../core/entry.ts'
import { clip, count, oneLine } from '../../../core/text.ts'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../core/time.ts'
import { hostById } from '../../../hosts/index.ts'
import { idsOf, projectIdOf } from '../../../projects/index.ts'
import { entriesAfter, type Filter, lastSeq, latest, verify } from '../../../sessions/read-trail.ts'
import { redact } from '../../../store/redact.ts'
import { Store } from '../../../store/store.ts'
import { currentHome } from '../../../system/home.ts'
import { command, currentPlace } from '../../../terminal/command.ts'
import { limitOption } from '../../../terminal/limit.ts'
import { paint, print, printJson } from '../../../terminal/output.ts'
import { lessonText } from '../../memory/tables.ts'
import { erase } from './erase.ts'

const FOLLOW_EVERY_MS = 250
const UNIT_MS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS }
const COLOURS = {
  LOOKED: 'dim',
  ACTION: 'cyan',
  DENIED: 'red',
  ASKED: 'yellow',
  FAILED: 'yellow',
} as const

interface Options extends Omit<Filter, 'projectIds' | 'containing'> {
  all?: boolean
  grep?: string
  limit: number
  follow?: boolean
  json?: boolean
  jsonl?: boolean
}

const verifyCommand = command('verify', 'Check that no entry was altered or removed', 'log verify')
  .option('--json', 'print JSON')
  .action(runVerify)

export const log = command(
  'log',
  'Show what agents looked up, did and were denied in this project',
  'log --type denied --since 2d',
  'log --follow',
  'log --all --jsonl > audit.jsonl',
)
  .addOption(new Option('--type <type>', TRAIL_TYPES.join(', ').toLowerCase()).argParser(parseType))
  .option('--host <id>', 'only this agent', (id) => hostById(id).id)
  .option('--session <id>', 'only this session')
  .option(
    '--since <time>',
    'a date such as 2027-01-31, or an age such as 30m, 12h or 7d',
    parseTime,
  )
  .option('--grep <text>', 'only entries with this text in their tool, command, paths or reason')
  .option('--all', 'every project')
  .addOption(limitOption(50))
  .option('-f, --follow', 'keep printing new entries')
  .option('--json', 'print one JSON array')
  .option('--jsonl', 'print JSON Lines; every entry, unless --limit or --follow is given')
  .addCommand(verifyCommand)
  .addCommand(erase)
  .action(run)

async function run(options: Options): Promise<void> {
  const { all, grep, limit, follow, json, jsonl } = options
  const home = currentHome()
  const store = new Store(home.root)
  const projectIds = all ? undefined : idsOf(home, await projectIdOf(home, currentPlace()))
  const filter = { ...options, containing: grep, projectIds }
  if (json && !follow) return printJson(latest(store, filter, limit))

  const isJson = json || jsonl
  const format = (entry: TrailEntry): string =>
    isJson ? JSON.stringify(entry) : lineOf(entry, store)
  let shown = lastSeq(store)
  const show = async (entries: Iterable<TrailEntry>): Promise<void> => {
    for (const entry of entries) {
      shown = Math.max(shown, entry.seq)
      if (!process.stdout.write(`${format(entry)}\n`)) await once(process.stdout, 'drain')
    }
  }
  if (jsonl && !follow && log.getOptionValueSource('limit') === 'default') {
    return await show(entriesAfter(store, filter, 0))
  }
  const entries = latest(store, filter, limit)
  if (entries.length === 0 && !isJson && !follow) {
    print(`No entries${all ? '' : ' in this project; --all shows the others'}.`)
  }
  await show(entries)
  while (follow) {
    await sleep(FOLLOW_EVERY_MS)
    const end = lastSeq(store)
    await show(entriesAfter(store, filter, shown))
    shown = Math.max(shown, end)
  }
}

function runVerify(): void {
  const result = verify(new Store(currentHome().root))
  const { ok, problem, erased, head } = result
  const entries = count(result.entries, 'entry', 'entries')
  process.exitCode = ok ? 0 : 1
  if (verifyCommand.optsWithGlobals().json) {
    printJson(result)
  } else if (problem) {
    print(paint('red', problem), `The ${entries} before it check out.`)
  } else {
    print(`The trail is intact: ${entries}.`)
    if (erased) print(`The text of ${erased} of them was erased.`)
    print(`Last hash: ${head || 'none yet'}`)
  }
}

function lineOf(entry: TrailEntry, store: Store): string {
  const { at, type, host, session, agent, by, status, reason } = entry
  const who = oneLine(`${host} ${session.slice(0, 8)}${agent ? `/${agent.type ?? agent.id}` : ''}`)
  const what = entry.command ?? [entry.tool ?? entry.event, ...(entry.paths ?? [])].join(' ')
  const isPlain = status === 'completed' || status === 'unknown'
  const notes = [
    by,
    isPlain ? undefined : status,
    reason && clip(reason, 80),
    entry.memories?.map((id) => (by === 'lessons' ? describeLesson(store, id) : id)).join(' '),
    entry.identity,
    entry.erased && 'text erased',
  ].filter(Boolean)
  const time = new Date(at).toLocaleString('sv-SE')
  const note = notes.length > 0 ? paint('dim', `  (${oneLine(notes.join(': '))})`) : ''
  const cells = [paint('dim', time), paint(COLOURS[type], type.padEnd(6)), who, oneLine(what)]
  return cells.join('  ') + note
}

/** The trail has only the id, so that a lesson which is forgotten is gone from here too. */
function describeLesson(store: Store, id: string): string {
  const text = lessonText(store, id)
  return text === undefined ? id : `${id} "${clip(oneLine(redact(text)), 80)}"`
}

function parseType(text: string): TrailEntry['type'] {
  const type = TRAIL_TYPES.find((each) => each === text.toUpperCase())
  if (type) return type
  throw new InvalidArgumentError(`The types are ${TRAIL_TYPES.join(', ').toLowerCase()}.`)
}

function parseTime(text: string): number {
  const [, amount, unit = ''] = text.match(/^(\d+)([mhd])$/) ?? []
  const age = Number(amount) * (UNIT_MS[unit] ?? Number.NaN)
  const date = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
    : Number.NaN
  const time = amount ? Date.now() - age : date
  if (Number.isNaN(time)) {
    throw new InvalidArgumentError('Give a date as 2027-01-31, or an age as 30m, 12h or 7d.')
  }
  return time
}
