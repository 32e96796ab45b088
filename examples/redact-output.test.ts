import { testAgent } from 'belay-hooks/testing'
import { expect, it } from 'vitest'
import plugin from './redact-output.ts'

const fire = (output: string) => testAgent(plugin).fire('post-tool', { command: 'env', output })

it('takes a secret out, and leaves the rest', async () => {
  const { output } = await fire('PORT=8080\nDB_PASSWORD=hunter2!hunter2!\n')
  expect(output).toContain('PORT=8080')
  expect(output).not.toContain('hunter2')
})

it('leaves an output without secrets alone', async () => {
  expect(await fire('PORT=8080\n')).toEqual({})
})
