import { testAgent } from 'belay-hooks/testing'
import { expect, it } from 'vitest'
import plugin from './house-rules.ts'

const agent = testAgent(plugin)

it('states the rules when a session starts', async () => {
  expect((await agent.fire('session-start')).context).toContain('Run the tests')
})

it('denies a production deploy, and no other', async () => {
  expect(await agent.fire('pre-tool', { command: './deploy --prod' })).toEqual({
    decision: 'deny',
    reason: 'CI deploys production.',
  })
  expect(await agent.fire('pre-tool', { command: './deploy --staging' })).toEqual({})
})
