import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { codex } from '../src/hosts/codex/index.ts'
import { soak as runSoak } from '../test/support/soak.ts'
import { heading, report } from './report.ts'
import { inSandbox } from './setup.ts'

const EVENTS_PER_KILL = 1000
const MOST_SHOWN = 5
const TITLES = {
  answers: 'wrong answers',
  trail: 'audit entries lost or doubled',
  turns: 'captured turns lost or doubled',
  changes: 'changes to files lost, or given to the wrong call',
  undos: 'undos that did not bring back the old text',
  counts: 'sessions whose count in state is wrong',
  chain: 'failures of `belay log verify`',
  processes: 'processes left after `belay uninstall`',
}

export async function soak(): Promise<void> {
  const wanted = Number(process.env.SOAK_EVENTS ?? 100_000)
  heading('Sixteen sessions through the registered commands, while the server is killed')
  await inSandbox([claudeCode, codex], async (box) => {
    const result = await runSoak(box, wanted, Math.ceil(wanted / EVENTS_PER_KILL))
    const { events, kills, seconds, faults } = result
    report(`${events} events, ${kills} kills`, seconds, 's')
    report('rate', events / seconds, 'events/s')
    for (const kind of Object.keys(TITLES) as (keyof typeof TITLES)[]) {
      report(TITLES[kind], faults[kind].length, '', { atMost: 0 })
      for (const fault of faults[kind].slice(0, MOST_SHOWN)) console.log(`    ${fault}`)
    }
  })
}
