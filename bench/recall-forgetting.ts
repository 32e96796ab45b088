import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { fillLargeStore } from './large-store.ts'
import { heading, report } from './report.ts'
import { inSandbox } from './setup.ts'

const COMMANDS = [
  ['edit', 'memory-5000', 'Another text'],
  ['forget', 'memory-5001'],
  ['forget', '--session', 'session-7', '--yes'],
  ['forget', '--all', '--yes'],
]

export async function forgetting(): Promise<void> {
  heading('Erasing, among 100,000 memories and a million audit entries')
  await inSandbox([claudeCode], async (box) => {
    await fillLargeStore(box)
    for (const args of COMMANDS) {
      const started = performance.now()
      const { exitCode, stderr } = await box.belay(['memory', ...args])
      if (exitCode !== 0) throw new Error(stderr)
      report(`belay memory ${args.join(' ')}`, (performance.now() - started) / 1000, 's')
    }
  })
}
