import { join } from 'node:path'
import * as v from 'valibot'
import { expect, it, onTestFinished, vi } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { sampleEvent } from '../core/sample.ts'
import { hostById } from '../hosts/index.ts'
import { tieCall } from '../runtime/calls.ts'
import { Store } from '../store/store.ts'
import { homeAt } from '../system/home.ts'
import { answerCall } from './answer-call.ts'

vi.mock('../runtime/tools.ts', () => {
  const run = (_, { caller }) => `${caller.session} ${caller.transcript}`
  const tool = () => ({ name: 'whoami', input: v.object({}), needsCaller: true, run })
  return { offeredTools: async () => [{ plugin: 'test', tool: tool() }] }
})

function setUp() {
  const folder = scratch({})
  const home = homeAt(join(folder, '.belay'))
  const store = new Store(home.root)
  onTestFinished(() => store.close())
  const site = { home, store, place: { project: folder, worktree: folder }, session: 'server' }
  const event = sampleEvent('pre-tool', { session: 'one', cwd: folder, command: '' })
  event.tool = { ...event.tool, input: {}, mcp: { server: 'belay', tool: 'whoami' } }
  const stamped = tieCall(store, hostById('copilot'), event, { transcript: '/log', off: [] })
  return { stamped, call: (input) => answerCall(site, { name: 'whoami', input, meta: {} }) }
}

const REFUSED = { isError: true, text: expect.stringContaining('must know the session') }

it('refuses an untied or replayed call to a tool that needs its caller', async () => {
  const { stamped, call } = setUp()
  expect(await call({})).toEqual(REFUSED)
  expect(await call(stamped)).toEqual({ isError: false, text: 'one /log' })
  expect(await call(stamped)).toEqual(REFUSED)
})

it('lets a stamp expire', async () => {
  const { stamped, call } = setUp()
  vi.setSystemTime(Date.now() + 61 * 60_000)
  onTestFinished(() => vi.useRealTimers())
  expect(await call(stamped)).toEqual(REFUSED)
})
