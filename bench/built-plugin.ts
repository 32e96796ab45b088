import { join, resolve } from 'node:path'
import type { EventName } from '../src/core/events.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { quote } from '../src/system/quote.ts'
import { asHost, interleave, median, type Subject } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, NODE, payloadOf } from './setup.ts'

const CASES: [label: string, file: string, event: EventName][] = [
  ['reads the command line', 'examples/house-rules.ts', 'pre-tool'],
  ['parses the command line', 'examples/npm-to-pnpm.ts', 'pre-tool'],
  ['reads state', 'examples/vendors/gated-reminders/plugin.ts', 'session-start'],
  ['writes state', 'examples/vendors/gated-reminders/plugin.ts', 'post-tool'],
]

export async function builtPlugin(): Promise<void> {
  heading('A hook of a built plugin, against node -e 0')
  await inSandbox([claudeCode], async (box) => {
    const command = everydayCommands()
    const subjects: Record<string, Subject> = { node: asHost(box, `${NODE} -e 0`, () => ({})) }
    for (const [label, file, name] of CASES) {
      const out = join(box.root, label)
      await box.belay(['plugin', 'build', resolve(file), '--out', out])
      const script = quote(join(out, 'plugin/hooks/hook.cjs'))
      const native = claudeCode.protocol.capabilities[name]?.native[0]
      subjects[label] = asHost(box, `${NODE} ${script} claude-code ${native}`, () =>
        payloadOf(box, claudeCode, name, { command: command() }),
      )
    }
    const times = interleave(subjects, 60)
    for (const [label] of CASES) {
      report(label, median(times[label] ?? []) / median(times.node ?? []), 'x', { atMost: 1.5 })
    }
  })
}
