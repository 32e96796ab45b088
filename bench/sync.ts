import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { Cluster, hasPostgres } from '../test/support/postgres.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { madeUpProse } from './bulk.ts'
import { heading, report, skipped } from './report.ts'
import { inSandbox } from './setup.ts'

const MEMORIES = 100_000

export async function sync(): Promise<void> {
  heading(`First sync of ${MEMORIES.toLocaleString('en-US')} memories of 40 words, over loopback`)
  if (!hasPostgres) return skipped('sync', "Debian's postgresql is not installed")
  const cluster = new Cluster()
  try {
    await cluster.create()
    await inSandbox([claudeCode], async (box) => {
      const prose = madeUpProse()
      const line = (): string => JSON.stringify({ text: prose(40) })
      const file = box.write('memories.jsonl', Array.from({ length: MEMORIES }, line).join('\n'))
      await timed(box, ['memory', 'import', file], 'Imported 100,000')
      await join(box, cluster)
      report('sending', await timed(box, ['sync'], 'Sent 100,000'), 's', { atMost: 60 })
    })
    await inSandbox([claudeCode], async (box) => {
      await join(box, cluster)
      report('receiving', await timed(box, ['sync'], 'received 100,000'), 's', { atMost: 60 })
      report('an idle sync afterwards', await timed(box, ['sync'], 'up to date'), 's')
    })
  } finally {
    cluster.remove()
  }
}

async function join(box: Sandbox, cluster: Cluster): Promise<void> {
  box.git(box.project, 'remote', 'add', 'origin', 'https://example.com/acme/shop.git')
  await timed(box, ['sync', 'setup', cluster.url()], 'now shares')
}

async function timed(box: Sandbox, args: string[], expected: string): Promise<number> {
  const started = performance.now()
  const { stdout, stderr } = await box.belay(args)
  if (!stdout.includes(expected)) throw new Error(`belay ${args[0]} failed: ${stdout}${stderr}`)
  return (performance.now() - started) / 1000
}
