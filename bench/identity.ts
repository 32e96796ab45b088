import { randomUUID } from 'node:crypto'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { interleave, median } from './measure.ts'
import { heading, report } from './report.ts'
import { inSandbox, payloadOf, registered } from './setup.ts'

export async function identity(): Promise<void> {
  heading('A new session, warm')
  await inSandbox([claudeCode], (plain) =>
    inSandbox([claudeCode], async (enabled) => {
      await enabled.belay(['identity', 'enable'])
      for (const box of [plain, enabled]) await box.warm()
      const start = (box: typeof plain) =>
        registered(box, claudeCode, 'session-start', () =>
          payloadOf(box, claudeCode, 'session-start', { session: randomUUID() }),
        )
      const times = interleave({ without: start(plain), with: start(enabled) }, 100)
      report('without identity', median(times.without), 'ms')
      report('added by making an account', median(times.with) - median(times.without), 'ms', {
        atMost: 10,
      })
    }),
  )
}
