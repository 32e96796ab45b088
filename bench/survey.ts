// Every interface, on an empty store and on a large one.
import { appendFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { EVENT_NAMES } from '../src/core/events.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { HOSTS } from '../src/hosts/index.ts'
import { quote } from '../src/system/quote.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { fillLargeStore } from './large-store.ts'
import { callTool, connect } from './mcp.ts'
import { asHost, interleave, median, medianOf, type Subject } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, NODE, payloadOf, registered } from './setup.ts'
import { timeViews } from './ui.ts'

const QUERY = 'Why does the test fail after the migration?'
const COMMAND_ROUNDS = 7
const READING = [
  '--help',
  'complete -- me',
  `memory search '${QUERY}'`,
  'memory list',
  'memory show ID',
  'lesson list',
  'log',
  'log --type denied',
  'log --grep migration',
  'undo --list',
  'undo --dry-run',
  'handoff',
  'errors',
  'project list',
  'plugin list',
  'plugin import',
  "explain 'git reset --hard'",
  'pass',
  "fire pre-tool --command 'npm test'",
  'overlay list',
  'identity list',
  'sync status',
  'server status',
]
const OTHERS = [
  'memory add "Note $$"',
  'memory edit ID "Note $$"',
  'memory forget --yes --session "session-$(($$ % 1000))"',
  'memory clean',
  'log erase --text no-such-text',
  'undo --yes',
  'plugin new "hook-$$"',
  `plugin build ${quote(resolve('examples/house-rules.ts'))} --out ../built`,
  'on',
  'init --yes',
  'doctor',
]

export function empty(): Promise<void> {
  return inSandbox(HOSTS, (box) => survey(box, true))
}

export function full(): Promise<void> {
  return inSandbox(HOSTS, async (box) => {
    await fillLargeStore(box)
    await survey(box, false)
  })
}

async function survey(box: Sandbox, isEmpty: boolean): Promise<void> {
  const store = isEmpty ? 'Empty store' : 'Large store'
  const reading = isEmpty ? { atMost: 4 } : undefined
  await box.warm()
  heading(`${store}: events, warm; the slowest host's median`)
  timeEvents(box, 20)
  changeFiles(box)
  heading(`${store}: commands, whole process, against node -e 0`)
  const { id } = JSON.parse((await box.belay(['memory', 'add', '--json', 'A note'])).stdout)
  for (const line of READING) timeCommand(box, line, id, reading)
  for (const line of OTHERS) timeCommand(box, line, id)
  heading(`${store}: MCP tools`)
  await timeTools(box, id)
  heading(`${store}: the page's calls`)
  await timeViews(box, isEmpty)

  heading(`${store}: events, one-shot; the slowest host's median`)
  appendFileSync(`${box.belayHome}/config.toml`, '\n[server]\nenabled = false\n')
  await box.belay(['server', 'stop'])
  timeEvents(box, 5)
}

/** Gives `belay undo` a call to take back in each round. */
function changeFiles(box: Sandbox): void {
  for (let round = 0; round < COMMAND_ROUNDS; round++) {
    const call = payloadOf(box, claudeCode, 'pre-tool', { command: `make notes-${round}` })
    const result = { ...call, hook_event_name: 'PostToolUse', tool_response: { stdout: '' } }
    registered(box, claudeCode, 'pre-tool', () => call)()
    writeFileSync(join(box.project, `notes-${round}.md`), 'Notes\n')
    registered(box, claudeCode, 'post-tool', () => result)()
  }
}

function timeEvents(box: Sandbox, rounds: number): void {
  const command = everydayCommands()
  for (const name of EVENT_NAMES) {
    const subjects: Record<string, Subject> = {}
    for (const host of HOSTS.filter(({ protocol }) => protocol.capabilities[name]?.native.length)) {
      subjects[host.id] = registered(box, host, name, () => {
        const [line, session] = [command(), `${name}-${Math.random()}`]
        const agent = name.startsWith('subagent') ? { id: session } : undefined
        const sketch = { command: line, prompt: QUERY, reply: line, session, agent }
        return payloadOf(box, host, name, sketch)
      })
    }
    const medians = Object.entries(interleave(subjects, rounds))
      .map(([host, times]) => ({ host, ms: median(times) }))
      .sort((a, b) => b.ms - a.ms)
    const [slowest] = medians
    if (slowest) report(`${name} (${slowest.host})`, slowest.ms, 'ms')
  }
}

function timeCommand(box: Sandbox, line: string, id: string, target?: { atMost: number }): void {
  // Doctor's status tells of the agents, and none is installed here.
  const ending = line === 'doctor' ? ' || true' : ''
  const ours = asHost(box, `${NODE} ${quote(box.cli)} ${line.replace('ID', id)}${ending}`, () => '')
  const times = interleave({ ours, node: asHost(box, `${NODE} -e 0`, () => '') }, COMMAND_ROUNDS)
  const ms = median(times.ours)
  report(`${line.slice(0, 40).padEnd(48)}${ms.toFixed(0)} ms`, ms / median(times.node), 'x', target)
}

async function timeTools(box: Sandbox, id: string): Promise<void> {
  const started = performance.now()
  const client = await connect(box)
  report('start', performance.now() - started, 'ms')
  const note = (): string => `${QUERY} See run ${Math.random()}.`
  const lesson = JSON.parse((await box.belay(['lesson', 'add', '--json', 'Back up first'])).stdout)
  const answer = { id: lesson.id, verdict: 'applying', evidence: 'The backup is in backups/.' }
  const calls = {
    search_memories: () => ({ query: QUERY }),
    fetch_memories: () => ({ ids: [id] }),
    save_memory: () => ({ text: note() }),
    update_memory: () => ({ id, text: note() }),
    confirm_lessons: () => ({ answers: [answer] }),
    close_session: () => ({ summary: note() }),
  }
  try {
    for (const [name, input] of Object.entries(calls)) {
      report(name, await medianOf(7, () => callTool(client, name, input())), 'ms')
    }
  } finally {
    await client.close()
  }
}
