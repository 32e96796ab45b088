import { join, resolve } from 'node:path'
import type { EventName } from '../src/core/events.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { quote } from '../src/system/quote.ts'
import { asHost, interleave, median, type Subject } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, NODE, payloadOf } from './setup.ts'

const REMINDERS = resolve('examples/vendors/gated-reminders/plugin.ts')
const PARSING = `{
  'pre-tool': ({ tool }) => {
    if (tool.commands.some(({ program }) => program === 'deploy')) return { decision: 'deny' }
  },
}`

export async function builtPlugin(): Promise<void> {
  heading('A hook of a built plugin, against node -e 0')
  await inSandbox([claudeCode], async (box) => {
    const cases: [label: string, file: string, event: EventName][] = [
      ['reads the command line', resolve('examples/house-rules.ts'), 'pre-tool'],
      ['parses the command line', box.hook('parsing', PARSING), 'pre-tool'],
      ['reads state', REMINDERS, 'session-start'],
      ['writes state', REMINDERS, 'post-tool'],
    ]
    const command = everydayCommands()
    const subjects: Record<string, Subject> = { node: asHost(box, `${NODE} -e 0`, () => ({})) }
    for (const [label, file, name] of cases) {
      const out = join(box.root, label)
      await box.belay(['plugin', 'build', file, '--out', out])
      const script = quote(join(out, 'plugin/hooks/hook.cjs'))
      const native = claudeCode.protocol.capabilities[name]?.native[0]
      subjects[label] = asHost(box, `${NODE} ${script} claude-code ${native}`, () =>
        payloadOf(box, claudeCode, name, { command: command() }),
      )
    }
    const times = interleave(subjects, 60)
    for (const [label] of cases) {
      report(label, median(times[label] ?? []) / median(times.node ?? []), 'x', { atMost: 1.5 })
    }
  })
}
