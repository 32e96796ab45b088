import { execFileSync } from 'node:child_process'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import type { Finished, Sandbox } from './sandbox.ts'
import { COUNTER, type Ledger, SoakSession } from './soak-session.ts'

const SESSIONS = 16
const SEED = 20270102
const HOOK_PIDS = 'hook-pids'
const POLL_MS = 10
const LONGEST_FAREWELL_MS = 10_000

type Fault = 'answers' | 'trail' | 'turns' | 'changes' | 'undos' | 'counts' | 'chain' | 'processes'

export interface SoakResult {
  events: number
  kills: number
  seconds: number
  /** Each list is empty when all is well. */
  faults: Record<Fault, string[]>
}

/**
 * Sends events from concurrent sessions through the registered commands while the server is killed,
 * then compares what was stored with what was acknowledged, and uninstalls. Needs both Claude Code
 * and Codex wired.
 */
export async function soak(box: Sandbox, events: number, kills: number): Promise<SoakResult> {
  box.write('project/src/draft.ts', 'Work that the guard protects.')
  const pidFile = JSON.stringify(box.write(HOOK_PIDS, ''))
  const notePid = `import { appendFileSync } from 'node:fs'
    appendFileSync(${pidFile}, process.pid + '\\n')`
  box.hook('counter', COUNTER, notePid)
  await box.warm()

  const ledger: Ledger = { events: 0, wrongAnswers: [], entries: [], turns: [], changes: [] }
  const sessions = Array.from({ length: SESSIONS }, (_, index) => {
    const host = index % 2 === 0 ? 'claude-code' : 'codex'
    return new SoakSession(box, host, `report-${index}.txt`, ledger)
  })
  const dice = seeded(events, 100)
  const work = async (session: SoakSession): Promise<void> => {
    while (ledger.events < events) await session.step(dice.pop() ?? 0)
  }
  const started = performance.now()
  const [victims] = await Promise.all([
    killServers(box, ledger, events, kills),
    ...sessions.map(work),
  ])
  const seconds = (performance.now() - started) / 1000
  const sent = ledger.events

  const entries = linesOf(await box.belay(['log', '--all', '--jsonl']))
  const memories = linesOf(await box.belay(['memory', 'export']))
  const verified = await box.belay(['log', 'verify'])
  const faults = {
    answers: ledger.wrongAnswers,
    trail: differences(ledger.entries, entries.flatMap(summaryOf)),
    turns: differences(
      ledger.turns,
      memories.flatMap(({ text }) => text ?? []),
    ),
    changes: differences(ledger.changes, await listChanges(box, sent)),
    undos: (await Promise.all(sessions.map((session) => session.wrongUndo()))).flat(),
    counts: (await Promise.all(sessions.map((session) => session.miscount()))).flat(),
    chain: verified.exitCode === 0 ? [] : [verified.stdout + verified.stderr],
    processes: await leftAfterUninstall(box),
  }
  return { events: sent, kills: victims, seconds, faults }
}

function seeded(amount: number, below: number): number[] {
  return fc.sample(fc.noBias(fc.nat(below - 1)), { seed: SEED, numRuns: amount })
}

/** One kill in each stretch of events, early enough in it for the next server to take over. */
async function killServers(
  box: Sandbox,
  ledger: Ledger,
  events: number,
  kills: number,
): Promise<number> {
  const stretch = Math.floor(events / kills)
  let killed = 0
  for (const [index, offset] of seeded(kills, Math.ceil(stretch / 2)).entries()) {
    while (ledger.events < index * stretch + offset + SESSIONS && ledger.events < events) {
      await sleep(POLL_MS)
    }
    while (ledger.events < events) {
      const pid = Number(box.read('.belay/run/server.pid'))
      if (commandLines().get(pid)?.endsWith(`server.cjs ${box.belayHome}`)) {
        process.kill(pid, 'SIGKILL')
        killed++
        break
      }
      await sleep(10 * POLL_MS)
    }
  }
  return killed
}

function linesOf({ stdout, stderr, exitCode }: Finished): Record<string, string | undefined>[] {
  if (exitCode !== 0) throw new Error(stderr)
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

async function listChanges(box: Sandbox, most: number): Promise<string[]> {
  const { stdout } = await box.belay(['undo', '--list', '--json', '--limit', `${most}`])
  const calls: { call: string; files: string[] }[] = JSON.parse(stdout)
  return calls.map(({ call, files }) => `${call}: ${files.join(' ')}`)
}

/** What memory recalls for a prompt is not predicted, so its lookups are left out. */
function summaryOf({ type, by, session, command }: Record<string, unknown>): string[] {
  return type === 'LOOKED' && by === 'memory' ? [] : [`${type} ${session} ${command ?? by}`]
}

function differences(acknowledged: string[], stored: string[]): string[] {
  const surplus = new Map<string, number>()
  for (const each of stored) surplus.set(each, (surplus.get(each) ?? 0) + 1)
  for (const each of acknowledged) surplus.set(each, (surplus.get(each) ?? 0) - 1)
  return [...surplus]
    .filter(([, amount]) => amount !== 0)
    .map(([each, amount]) => `${amount < 0 ? 'lost' : 'extra'}: ${each}`)
}

/** The children of a killed server are nobody's descendants, so the hook notes each of its pids. */
async function leftAfterUninstall(box: Sandbox): Promise<string[]> {
  const { exitCode, stderr } = await box.belay(['uninstall'])
  if (exitCode !== 0) throw new Error(stderr)
  const hookPids = new Set(box.read(HOOK_PIDS).split('\n').map(Number))
  const isOurs = ([pid, line]: [number, string]): boolean =>
    line.includes(box.root) || (hookPids.has(pid) && line.includes(dirname(box.cli)))
  const deadline = Date.now() + LONGEST_FAREWELL_MS
  for (;;) {
    const left = [...commandLines()].filter(isOurs)
    if (left.length === 0 || Date.now() > deadline) return left.map((each) => each.join(' '))
    await sleep(10 * POLL_MS)
  }
}

function commandLines(): Map<number, string> {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
  const rows = [...table.matchAll(/^ *(\d+) +(.*)$/gm)]
  return new Map(rows.map(([, pid, line = '']) => [Number(pid), line]))
}
