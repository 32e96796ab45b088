// A new hook runs at once, so it objects only to a program that nobody has.

export function hookSource(name: string): string {
  return `import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: '${name}',
  hooks: {
    // Return nothing to let a call pass. Your editor lists the other events and their answers.
    'pre-tool': ({ tool }) => {
      const deploy = tool.commands.find(({ program }) => program === 'example-deploy')
      if (deploy?.args.includes('--prod')) {
        return { decision: 'deny', reason: 'CI deploys production.' }
      }
    },
  },
})
`
}

export function testSource(name: string): string {
  return `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { testAgent } from 'belay-hooks/testing'
import plugin from './${name}.ts'

test('denies a deploy to production', async () => {
  const result = await testAgent(plugin).fire('pre-tool', { command: 'sudo example-deploy --prod' })
  assert.equal(result.decision, 'deny')
})

test('lets other commands pass', async () => {
  assert.deepEqual(await testAgent(plugin).fire('pre-tool', { command: 'npm test' }), {})
})
`
}
