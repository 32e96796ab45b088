import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { interleave, median } from './measure.ts'
import { heading, report } from './report.ts'
import { inSandbox, payloadOf, registered } from './setup.ts'

const FOLDERS = 1000
const FILES_IN_EACH = 200
const ROUNDS = 5

const ONE = 'rm big/p0/1.js'
const HUNDRED = Array.from({ length: 100 }, (_, n) => `rm big/p${n * 10}/1.js`).join('; ')

export async function guardScale(): Promise<void> {
  heading('The guard in a repository of 200,000 files (commands are classified, never run)')
  await inSandbox([claudeCode], async (box) => {
    fill(join(box.project, 'big'))
    await box.warm()
    await measureWaits(box, 'untracked', ['rm -rf big', 'rm big/p1*/*'])

    box.git(box.project, 'add', '.')
    box.git(box.project, '-c', 'gc.auto=0', 'commit', '--quiet', '--message=All')
    const verdictOn = (command: string) =>
      registered(box, claudeCode, 'pre-tool', () =>
        payloadOf(box, claudeCode, 'pre-tool', { command }),
      )
    const times = interleave({ one: verdictOn(ONE), hundred: verdictOn(HUNDRED) }, ROUNDS)
    report('a line with one rm', median(times.one), 'ms')
    report('a line with 100', median(times.hundred), 'ms')
    report('  against one', median(times.hundred) / median(times.one), 'x', { atMost: 2 })
    await measureWaits(box, 'tracked', [ONE, 'grep -r TODO .'])
  })
}

function fill(top: string): void {
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(top, `p${folder}`), { recursive: true })
    for (let file = 0; file < FILES_IN_EACH; file++) {
      writeFileSync(join(top, `p${folder}`, `${file}.js`), 'export {}\n')
    }
  }
}

/** How long a verdict takes, and how long another session's `ls` waits in the meantime. */
async function measureWaits(box: Sandbox, state: string, commands: string[]): Promise<void> {
  const entry = box.registered(claudeCode.id, 'PreToolUse')
  async function timeOf(command: string, session: string): Promise<number> {
    const input = JSON.stringify(payloadOf(box, claudeCode, 'pre-tool', { command, session }))
    const started = performance.now()
    const { stdout } = await box.run(['/bin/sh', '-c', entry], { input })
    if (stdout.includes('could not be checked')) throw new Error(`${command}: ${stdout}`)
    return performance.now() - started
  }

  for (const command of commands) {
    let isJudging = true
    const verdict = timeOf(command, 'slow').finally(() => {
      isJudging = false
    })
    const waits: number[] = []
    while (isJudging) waits.push(await timeOf('ls', 'other'))
    report(`${state}: ${command}`, await verdict, 'ms')
    report("  another session's ls, median", median(waits), 'ms')
    report('  and longest', Math.max(...waits), 'ms', { atMost: 250 })
  }
}
