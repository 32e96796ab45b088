import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { interleave, median } from './measure.ts'
import { heading, report } from './report.ts'
import { everydayCommands, inSandbox, payloadOf, registered } from './setup.ts'

const ROUNDS = 300
const KINDS = [
  (n: number) => `command = "git verb-${n} --force"\ndecision = "deny"`,
  (n: number) => `command = "tool-${n} publish"\nrequires = "npm run check-${n}"`,
  (n: number) => `path = "**/generated-${n}/*.{ts,js}"\ndecision = "ask"`,
  (n: number) => `mcp = "server-${n}.delete_*"\ncontext = "Mind that."`,
]

export async function rules(): Promise<void> {
  heading('200 rules in config.toml, with the server running')
  const entries = Array.from({ length: 50 }, (_, n) => KINDS.map((kind) => kind(n))).flat()
  await inSandbox([claudeCode], (without) =>
    inSandbox([claudeCode], async (withRules) => {
      const config = entries.map((entry) => `[[rules]]\n${entry}\n`).join('\n')
      withRules.write('.belay/config.toml', withRules.read('.belay/config.toml') + config)
      for (const box of [without, withRules]) await box.warm()
      const next = everydayCommands()
      const calls = {
        'a shell call': () => ({ command: next() }),
        'an edit': (box: Sandbox) => ({ paths: [`${box.project}/src/cart/total.ts`] }),
      }
      for (const [name, fields] of Object.entries(calls)) {
        const subject = (box: Sandbox) =>
          registered(box, claudeCode, 'pre-tool', () =>
            payloadOf(box, claudeCode, 'pre-tool', fields(box)),
          )
        const times = interleave({ none: subject(without), all: subject(withRules) }, ROUNDS)
        report(`${name} with no rules`, median(times.none), 'ms')
        report('  the rules add', median(times.all) - median(times.none), 'ms', { atMost: 1 })
      }
    }),
  )
}
