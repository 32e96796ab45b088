import { testAgent } from 'belay-hooks/testing'
import { expect, it } from 'vitest'
import plugin from './test-before-done.ts'

it('asks for tests once, in the session that edited', async () => {
  const agent = testAgent(plugin)
  await agent.fire('post-tool', { paths: ['/project/app.ts'] })
  expect(await agent.fire('turn-end', { session: 'another' })).toEqual({})
  expect((await agent.fire('turn-end')).continue).toContain('Run the tests')
  expect(await agent.fire('turn-end')).toEqual({})
})

it('is content when tests ran after the edit', async () => {
  const agent = testAgent(plugin)
  await agent.fire('post-tool', { paths: ['/project/app.ts'] })
  await agent.fire('post-tool', { command: 'npm test' })
  expect(await agent.fire('turn-end')).toEqual({})
})
