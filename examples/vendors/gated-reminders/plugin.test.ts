import { testAgent } from 'belay-hooks/testing'
import { expect, it } from 'vitest'
import plugin from './plugin.ts'

const search = { mcp: { server: 'notes', tool: 'search_notes' } }

it('is silent until the server has answered', async () => {
  const agent = testAgent(plugin)
  await agent.fire('post-tool', { ...search, status: 'failed' })
  expect(await agent.fire('session-start')).toEqual({})
  await agent.fire('post-tool', search)
  expect((await agent.fire('session-start')).context).toContain('search their notes')
})

it('asks a person once for a note, after enough work', async () => {
  const agent = testAgent(plugin, { settings: { calls: 1 }, attended: true })
  await agent.fire('post-tool', search)
  expect(await agent.fire('turn-end')).toEqual({})
  await agent.fire('post-tool', { command: 'make' })
  expect(await agent.fire('turn-end', { attended: false })).toEqual({})
  expect((await agent.fire('turn-end')).continue).toContain('save_note')
  expect(await agent.fire('turn-end')).toEqual({})
})
