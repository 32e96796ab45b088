import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { median, percentile, seededRandom } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, payloadOf, registered } from './setup.ts'

const MEMORIES = 100_000
const TRANSCRIPTS = 128
const TRANSCRIPT_BYTES = 8 * 1024 * 1024
const CALLS_A_TURN = 8
const PRINT_PEAK = "process.on('exit', () => console.error(process.resourceUsage().maxRSS))"

export async function bulkImport(): Promise<void> {
  heading(`Import of ${MEMORIES.toLocaleString('en-US')} memories of 40 words`)
  await inSandbox([claudeCode], async (box) => {
    const prose = madeUpProse()
    const lines = Array.from({ length: MEMORIES }, (_, id) =>
      JSON.stringify({ id, text: prose(40) }),
    )
    const file = box.write('memories.jsonl', lines.join('\n'))
    await box.warm()
    const command = everydayCommands()
    const payload = () => payloadOf(box, claudeCode, 'pre-tool', { command: command() })
    const preTool = registered(box, claudeCode, 'pre-tool', payload)
    const idle = Array.from({ length: 200 }, preTool).slice(100)

    const running = measured(box, ['import', file], 'Imported 100,000')
    const busy: number[] = []
    while (!(await Promise.race([running, sleep(100)]))) busy.push(preTool())
    const { seconds, megabytes } = await running

    report('time', seconds, 's', { atMost: 60 })
    report('peak memory', megabytes, 'MB')
    report('pre-tool before it, median', median(idle), 'ms')
    report('pre-tool during it, median', median(busy), 'ms')
    report('pre-tool during it, p95', percentile(busy, 0.95), 'ms')
    report('  median, against before', median(busy) / median(idle), 'x', { atMost: 2 })
  })
}

export async function backfill(): Promise<void> {
  heading('Backfill of 1 GB of transcripts')
  await inSandbox([claudeCode], async (box) => {
    const turns = writeTranscripts(box)
    const first = await measured(box, ['backfill'], `Added ${turns.toLocaleString('en-US')} `)
    report(`time, for ${turns} turns`, first.seconds, 's', { atMost: 60 })
    report('peak memory', first.megabytes, 'MB', { atMost: 300 })
    report('a second run', (await measured(box, ['backfill'], 'Added 0 ')).seconds, 's')
  })
}

async function measured(
  box: Sandbox,
  args: string[],
  expected: string,
): Promise<{ seconds: number; megabytes: number }> {
  const node = [process.execPath, '--require', box.write('peak.cjs', PRINT_PEAK)]
  const started = performance.now()
  const { stdout, stderr } = await box.run([...node, box.cli, 'memory', ...args])
  if (!stdout.includes(expected)) throw new Error(`memory ${args[0]} failed: ${stdout}${stderr}`)
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(stderr) / 1024 }
}

/** As in real sessions, most of the bytes are tools' output. Returns the number of turns. */
function writeTranscripts(box: Sandbox): number {
  const prose = madeUpProse()
  const output = prose(700)
  let turns = 0
  for (let index = 0; index < TRANSCRIPTS; index++) {
    const sessionId = `session-${index}`
    const file = box.write(`.claude/projects/project/${sessionId}.jsonl`, '')
    const row = (type: string, content: unknown): string =>
      `${JSON.stringify({ type, sessionId, cwd: box.project, message: { content } })}\n`
    const input = { file_path: `${box.project}/src/cart.ts` }
    const call =
      row('assistant', [{ type: 'tool_use', id: 'call', name: 'Edit', input }]) +
      row('user', [{ type: 'tool_result', tool_use_id: 'call', content: output }])
    for (let size = 0; size < TRANSCRIPT_BYTES; turns++) {
      const turn = row('user', prose(30)) + call.repeat(CALLS_A_TURN) + row('assistant', prose(150))
      appendFileSync(file, turn)
      size += turn.length
    }
  }
  return turns
}

/** Text of so many words, a few of them common and most of them rare, as in a real language. */
export function madeUpProse(): (words: number) => string {
  const random = seededRandom(4)
  const letter = (): string => String.fromCharCode(97 + Math.floor(random() * 26))
  const vocabulary = Array.from({ length: 30_000 }, () =>
    Array.from({ length: 3 + Math.floor(random() * 6) }, letter).join(''),
  )
  const word = (): string => vocabulary[Math.floor(vocabulary.length ** random()) - 1] ?? ''
  return (words) => Array.from({ length: words }, word).join(' ')
}
