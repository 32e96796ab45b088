import { testAgent } from 'belay-hooks/testing'
import { expect, it } from 'vitest'
import plugin from './protect-files.ts'

const agent = testAgent(plugin)

it('lets a lockfile be read, but not edited', async () => {
  const paths = ['/project/web/yarn.lock']
  expect(await agent.fire('pre-tool', { paths, kind: 'read' })).toEqual({})
  expect(await agent.fire('pre-tool', { paths })).toMatchObject({ decision: 'deny' })
})

it('asks about a workflow, which is a denial when nobody is there', async () => {
  const paths = ['/project/.github/workflows/ci.yml']
  expect((await agent.fire('pre-tool', { paths })).decision).toBe('ask')
  expect((await agent.fire('pre-tool', { paths, attended: false })).decision).toBe('deny')
})

it('leaves other edits alone', async () => {
  expect(await agent.fire('pre-tool', { paths: ['/project/package.json'] })).toEqual({})
})
