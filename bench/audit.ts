import { randomUUID } from 'node:crypto'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { append, auditDatabase } from '../src/plugins/audit/trail.ts'
import { Store } from '../src/store/store.ts'
import { quote } from '../src/system/quote.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { asHost, interleave, median } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, NODE } from './setup.ts'

const ENTRIES_PER_SESSION = 500
const QUERIES = [
  '--type denied',
  '--session session-7',
  '--host cursor',
  '--since 2099-01-01',
  '--grep no-such-text',
  '--all --host cursor',
]

export function fillTrail(box: Sandbox, entries: number): void {
  const store = new Store(box.belayHome)
  const command = everydayCommands()
  const retention = { keep_days: 90, keep_entries: 2 * entries }
  for (let index = 0; index < entries / ENTRIES_PER_SESSION; index++) {
    const host = index % 2 === 0 ? 'claude-code' : 'codex'
    const setting = { name: 'post-tool', host, session: `session-${index}`, project: box.project }
    auditDatabase(store).transaction(() => {
      for (let call = 0; call < ENTRIES_PER_SESSION; call++) {
        const type = call % 100 === 99 ? 'DENIED' : call % 4 === 0 ? 'LOOKED' : 'ACTION'
        const happening = { type, tool: 'Bash', command: command(), status: 'completed' } as const
        append(store, { ...setting, id: randomUUID() }, [happening], retention)
      }
    })
  }
  store.close()
}

export async function audit(): Promise<void> {
  heading('`belay log` over a million entries, whole process')
  await inSandbox([claudeCode], (box) => {
    fillTrail(box, 1_000_000)
    const timeOf = (args: string, rounds: number): number => {
      const run = asHost(box, `${NODE} ${quote(box.cli)} log ${args}`, () => '')
      return median(interleave({ run }, rounds).run)
    }
    for (const query of QUERIES) report(query, timeOf(query, 5), 'ms', { atMost: 200 })
    report('verify', timeOf('verify', 1) / 1000, 's')
  })
}
