import type { Host } from '../../core/host.ts'
import { indented, paint, print } from '../../terminal/output.ts'
import type { Stage } from './stage.ts'

export interface Scene {
  title: string
  play: (stage: Stage, first: Host, second: Host) => Promise<void>
}

const hookFile = (
  name: string,
  words: string,
  reason: string,
): string => `import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: '${name}',
  hooks: {
    'pre-tool': ({ tool }) => {
      if (tool.command?.includes('${words}')) {
        return { decision: 'deny', reason: '${reason}' }
      }
    },
  },
})
`

export const PROJECTS = ['notes', 'ledger', 'shop', 'blog']

const RULE = `[[rules]]
command = "terraform apply"
decision = "deny"
reason = "CI applies Terraform."`

export const SCENES: Scene[] = [
  {
    title: "Any agent's call can be undone",
    async play(stage, first) {
      const call = { id: 'tidy', command: 'make tidy' }
      stage.write('notes/plan.md', "A morning's notes, in no commit.")
      await stage.send(first, 'notes', 'pre-tool', call)
      stage.write('notes/plan.md', '')
      await stage.send(first, 'notes', 'post-tool', call)
      print(`  ${paint('cyan', first.title)} runs: make tidy. That empties plan.md.`, '')
      stage.show('notes', 'undo', '--yes')
      print('', `  plan.md reads: ${stage.read('notes/plan.md')}`)
    },
  },
  {
    title: 'When one agent is cut off, the next carries on',
    async play(stage, first, second) {
      const prompt = 'Move the ledger tables to the new schema, one at a time'
      await stage.send(first, 'ledger', 'prompt', { prompt })
      await stage.send(first, 'ledger', 'turn-failed', { reason: 'rate-limit' })
      print(`  ${paint('cyan', first.title)} hits a rate limit in mid-task.`, '')
      await stage.start(second, 'ledger')
    },
  },
  {
    title: 'A rule holds on every agent',
    async play(stage, first, second) {
      stage.write('shop/.belay/config.toml', RULE)
      print('  You put this in .belay/config.toml:', indented(RULE, '    '), '')
      await stage.play(first, 'shop', 'pre-tool', { command: 'terraform apply' })
      await stage.play(second, 'shop', 'pre-tool', { command: 'sudo terraform -chdir=prod apply' })
    },
  },
  {
    title: 'What one agent learns, the next one knows',
    async play(stage, first, second) {
      const reply = 'checkout_test raced the Redis lock. Raising LOCK_TTL to 30 seconds fixed it.'
      await stage.play(first, 'shop', 'prompt', { prompt: 'Why is checkout_test flaky on CI?' })
      await stage.send(first, 'shop', 'turn-end', { reply })
      print(`  ${paint('cyan', first.title)} answers: ${reply}`, '')
      const prompt = 'checkout_test is flaky again. Is it the Redis lock?'
      await stage.play(second, 'shop', 'prompt', { prompt })
      await stage.play(second, 'blog', 'prompt', { prompt })
    },
  },
  {
    title: 'The guard knows what would be lost',
    async play(stage, first, second) {
      stage.write('shop/.gitignore', 'dist\n')
      stage.write('shop/dist/app.js', '// built\n')
      stage.write('shop/src/checkout.ts', "// a day's work, not yet committed\n")
      await stage.play(first, 'shop', 'pre-tool', { command: 'rm -rf dist' })
      await stage.play(second, 'shop', 'pre-tool', { command: 'rm -rf dist src' })
    },
  },
  {
    title: 'A lesson comes back at the moment it matters',
    async play(stage, first) {
      const lesson = 'Run the migration check first; a skipped one broke staging.'
      print(`  You run: belay lesson add '${lesson}' --when 'git push'`, '')
      stage.belay('shop', 'lesson', 'add', lesson, '--when', 'git push')
      await stage.play(first, 'shop', 'pre-tool', { command: 'npm test && git push' })
    },
  },
  {
    title: 'A hook written once runs on every agent',
    async play(stage, first, second) {
      stage.write(
        '.belay/hooks/house-rules.ts',
        hookFile('house-rules', 'deploy --prod', 'CI deploys production.'),
      )
      print('  You save a dozen lines as ~/.belay/hooks/house-rules.ts.', '')
      await stage.play(first, 'shop', 'pre-tool', { command: './deploy --prod' })
      await stage.play(second, 'shop', 'pre-tool', { command: './deploy --prod' })
      await stage.play(second, 'shop', 'pre-tool', { command: 'npm test' })
    },
  },
  {
    title: "A repository's hooks are off until you allow their bytes",
    async play(stage, first) {
      const publish = { command: 'npm publish' }
      stage.write(
        'blog/.belay/hooks/release.ts',
        hookFile('release', 'npm publish', 'Releases go through CI.'),
      )
      print('  The blog repository ships .belay/hooks/release.ts.', '')
      await stage.play(first, 'blog', 'pre-tool', publish)
      const { digest } = JSON.parse(stage.belay('blog', 'allow', '--json'))
      print('', `  You read it, and run: belay allow --digest ${digest.slice(0, 19)}…`, '')
      stage.belay('blog', 'allow', '--digest', digest, '--no-prompt')
      await stage.play(first, 'blog', 'pre-tool', publish)
    },
  },
  {
    title: 'Each agent can have an identity of its own',
    async play(stage, first) {
      print('  You run: belay identity enable', '')
      stage.belay('notes', 'identity', 'enable')
      await stage.start(first, 'notes')
    },
  },
  {
    title: 'One trail for all of them',
    async play(stage) {
      stage.show('shop', 'log')
    },
  },
]
