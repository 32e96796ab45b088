import { randomUUID } from 'node:crypto'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { NewEntry } from '../src/sessions/batch.ts'
import { recordDatabase } from '../src/sessions/tables.ts'
import { writeBatch } from '../src/sessions/write.ts'
import type { Database } from '../src/store/database.ts'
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
  '--grep git',
  '--grep "git no"',
  '--grep zq',
  '--all --host cursor',
]

const RETENTION = { keep_days: 90, keep_entries: 2_000_000 }

/** Writes one event's entries as the runtime would, without the time that redacting them takes. Returns its id. */
export function addEvent(
  database: Database,
  event: { name: string; host: string; session: string; project: string },
  entries: NewEntry[],
): string {
  const source = { ...event, id: randomUUID(), projectId: event.project }
  const cost = { ms: 2, contextLength: event.name === 'prompt' ? 300 : 0 }
  writeBatch(database, { source, at: Date.now(), entries, retention: RETENTION, cost })
  return source.id
}

/** Each entry of the trail is a call's result or its denial, and the call is recorded too. */
export function fillTrail(box: Sandbox, entries: number): void {
  const store = new Store(box.belayHome)
  const database = recordDatabase(store)
  const command = everydayCommands()
  for (let index = 0; index < entries / ENTRIES_PER_SESSION; index++) {
    const host = index % 2 === 0 ? 'claude-code' : 'codex'
    const event = { name: 'post-tool', host, session: `session-${index}`, project: box.project }
    database.transaction(() => {
      for (let call = 0; call < ENTRIES_PER_SESSION; call++) {
        const details = { tool: 'Bash', command: command(), status: 'completed' }
        const outcome: NewEntry =
          call % 100 === 99
            ? { type: 'DENIED', trailType: 'DENIED', details }
            : { type: 'RESULT', trailType: call % 4 === 0 ? 'LOOKED' : 'ACTION', details }
        addEvent(database, event, [{ type: 'CALL', details }, outcome])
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
