import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { addOverlay, allow } from '../test/support/trust.ts'
import { asHost, interleave, median } from './measure.ts'
import { heading, report } from './report.ts'
import { inSandbox, payloadOf, registered } from './setup.ts'

export async function overlay(): Promise<void> {
  heading('An overlay of 100 files with a pre-tool hook, warm')
  await inSandbox([claudeCode], (plain) =>
    inSandbox([claudeCode], async (box) => {
      const notes = Array.from({ length: 98 }, (_, at) => [
        `kb/${at % 10}/${at}.md`,
        'text '.repeat(800),
      ])
      const hook = { 'overlay.cfg': '[hooks]\npre-tool = "guard.sh"', 'guard.sh': 'cat >/dev/null' }
      await addOverlay(box, 'team', { ...Object.fromEntries(notes), ...hook })
      await allow(box, 'team')
      for (const each of [plain, box]) await each.warm()
      const event = (where: typeof box, name: 'pre-tool' | 'post-tool') =>
        registered(where, claudeCode, name, () =>
          payloadOf(where, claudeCode, name, { command: 'ls' }),
        )
      const subjects = {
        hooked: event(box, 'pre-tool'),
        alone: asHost(box, 'exec sh ../sources/team/guard.sh pre-tool', () => ({})),
        unhooked: event(box, 'post-tool'),
        without: event(plain, 'post-tool'),
      }
      interleave(subjects, 30)
      const times = interleave(subjects, 150)
      report(
        "added to the hook's own process time",
        median(times.hooked) - median(times.alone),
        'ms',
        { atMost: 10 },
      )
      report(
        'an event it does not hook, against no overlay',
        median(times.unhooked) / median(times.without),
        'x',
        { atMost: 1.05 },
      )
    }),
  )
}
