import { expect, it, onTestFinished, vi } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { sampleEvent } from '../core/sample.ts'
import { leaveTicket } from '../runtime/mcp-caller.ts'
import { Runtime } from '../runtime/runtime.ts'
import { homeAt } from '../system/home.ts'
import { answerCall } from './answer-call.ts'

function setUp() {
  const folder = scratch({})
  const runtime = new Runtime(homeAt(scratch({ 'config.toml': 'identity.enabled = true' })))
  onTestFinished(() => runtime.close())
  const server = { runtime, place: { project: folder, worktree: folder }, session: 'server' }
  const mcp = { server: 'belay', tool: 'post_status' }
  const input = { text: 'Starting.' }
  const event = sampleEvent('pre-tool', { host: 'copilot', cwd: folder, mcp, input })
  const stamped = leaveTicket(runtime.store, { by: 'stamp' }, event, { off: [] })
  return { stamped, call: (input) => answerCall(server, { name: mcp.tool, input, meta: {} }) }
}

const REFUSED = { isError: true, text: expect.stringContaining('must know the session') }

it('refuses an unannounced or replayed call to a tool that needs its caller', async () => {
  const { stamped, call } = setUp()
  expect(await call({ text: 'Starting.' })).toEqual(REFUSED)
  expect(await call(stamped)).toEqual({
    isError: false,
    text: expect.stringContaining('Posted as'),
  })
  expect(await call(stamped)).toEqual(REFUSED)
})

it('lets a stamp expire', async () => {
  const { stamped, call } = setUp()
  vi.setSystemTime(Date.now() + 61 * 60_000)
  onTestFinished(() => vi.useRealTimers())
  expect(await call(stamped)).toEqual(REFUSED)
})
