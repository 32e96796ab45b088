import type { Host } from '../../core/host.ts'
import { indented, paint, print } from '../../terminal/output.ts'
import type { Stage } from './stage.ts'

export interface Scene {
  title: string
  play: (stage: Stage, first: Host, second: Host) => Promise<void>
}

const rule = (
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

export const SCENES: Scene[] = [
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
        rule('house-rules', 'deploy --prod', 'CI deploys production.'),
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
        rule('release', 'npm publish', 'Releases go through CI.'),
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
      stage.belay('blog', 'identity', 'enable')
      const told = await stage.send(first, 'blog', 'session-start', {})
      print(`  ${paint('cyan', first.title)} starts, and is told:`, indented(told ?? '', '    │ '))
    },
  },
  {
    title: 'One trail for all of them',
    async play(stage) {
      print('  You run: belay log', '', indented(stage.belay('shop', 'log').trimEnd(), '  '))
    },
  },
]
