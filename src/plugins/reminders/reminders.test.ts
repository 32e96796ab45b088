import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { Memories } from '../memory/memories.ts'
import { reminders } from './index.ts'

const DAY = 24 * 3_600_000
const CAPTURE = '[memory]\ncapture = true\n'
const DITTO = `${CAPTURE}[reminders.servers.ditto]\n`
const STRICT_GITMEM = `${CAPTURE}[reminders]\nstrict = true\n[reminders.servers.gitmem]\n`

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }))
afterEach(() => vi.useRealTimers())

function agent(settings) {
  const driver = drive(reminders, settings)
  const { fire } = driver
  return {
    ...driver,
    start: async (reason) => (await fire('session-start', { reason })).context,
    edit: (session) => fire('post-tool', { session, paths: ['/project/a.ts'] }),
    use: (server, tool, status) => fire('post-tool', { mcp: { server, tool }, status }),
    stop: async (sketch) => (await fire('turn-end', sketch)).continue,
    async work(calls) {
      const answers = []
      while (answers.length < calls) answers.push(await fire('post-tool', { command: 'ls' }))
      return answers.map(({ context }) => context)
    },
  }
}

describe('an outside server', () => {
  test('is not mentioned until a tool of its has succeeded, nor after 30 days without', async () => {
    const { start, use, edit, stop } = agent(DITTO)
    await use('ditto', 'search_memories', 'failed')
    await edit()
    expect([await start(), await stop()]).toEqual([undefined, undefined])
    await use('claude_ai_Ditto', 'search_memories')
    vi.advanceTimersByTime(29.9 * DAY)
    expect(await start()).toContain('`search_memories` on the ditto MCP server')
    vi.advanceTimersByTime(0.2 * DAY)
    expect(await start()).toBeUndefined()
  })

  test('with the gitmem preset needs only to be configured', async () => {
    const { start } = agent('[reminders.servers.team]\npreset = "gitmem"')
    expect(await start()).toContain('`session_start` on the team MCP server')
  })

  test("is asked for a note though Belay's capture is on, unless it has one", async () => {
    const { use, edit, stop } = agent(`${CAPTURE}[reminders.servers.wiki]\nsave = ["put"]`)
    await use('wiki', 'put')
    await edit()
    expect(await stop()).toBeUndefined()
    await edit('second')
    expect(await stop({ session: 'second' })).toContain('`put` on the wiki MCP server')
  })

  test('is kept in mind across a compaction', async () => {
    const { use, fire, start } = agent(DITTO)
    await use('ditto', 'fetch_memories')
    expect((await fire('pre-compact')).context).toContain('not yet saved to ditto')
    expect(await start('compact')).toContain('Reuse the ditto memory ids')
  })
})

describe('the ask for a note', () => {
  test('needs an edit or ten calls', async () => {
    const { work, stop } = agent()
    await work(9)
    expect(await stop()).toBeUndefined()
    await work(1)
    expect(await stop()).toContain('`save_memory` on the belay MCP server')
  })

  test('is not made while turns are captured, or after a save', async () => {
    const capturing = agent(CAPTURE)
    const saving = agent()
    await saving.use('belay', 'save_memory')
    for (const { edit, stop } of [capturing, saving]) {
      await edit()
      expect(await stop()).toBeUndefined()
    }
  })

  test('comes once a session and once a day', async () => {
    const { edit, stop } = agent()
    for (const session of ['a', 'b']) await edit(session)
    expect(await stop({ session: 'a' })).toBeDefined()
    expect(await stop({ session: 'b' })).toBeUndefined()
    vi.advanceTimersByTime(DAY)
    expect(await stop({ session: 'a' })).toBeUndefined()
    expect(await stop({ session: 'b' })).toBeDefined()
  })

  test.each([
    ['', false],
    ['[reminders]\nunattended = true', true],
  ])('is made unattended only if asked for: %j', async (settings, isAsked) => {
    const { edit, stop } = agent(settings)
    await edit()
    expect(Boolean(await stop({ attended: false }))).toBe(isAsked)
  })

  test.each([
    ['through the agent', ({ call }) => call('close_session', { declined: true })],
    [
      'in a prompt',
      async ({ stop, fire }) => {
        await stop({ continued: true, reply: 'Shall I save a note on this?' })
        await fire('prompt', { prompt: 'No thanks.' })
      },
    ],
  ])('is never made again after a no %s', async (_, sayNo) => {
    const session = agent()
    await session.edit()
    await session.stop()
    await sayNo(session)
    vi.advanceTimersByTime(40 * DAY)
    await session.edit('later')
    expect(await session.stop({ session: 'later' })).toBeUndefined()
  })
})

describe('the strict setting', () => {
  test('nudges after three calls with no recall, with a cooldown', async () => {
    const { work, use } = agent(STRICT_GITMEM)
    const nudge = expect.stringContaining('`recall`')
    expect(await work(4)).toEqual([undefined, undefined, nudge, undefined])
    vi.advanceTimersByTime(60_000)
    expect(await work(1)).toEqual([nudge])
    await use('gitmem', 'recall')
    vi.advanceTimersByTime(60_000)
    expect(await work(1)).toEqual([undefined])
  })

  test.each([
    ['five calls', ({ work }) => work(1)],
    ['five minutes', () => vi.advanceTimersByTime(5 * 60_000)],
  ])('requires a close after %s', async (_, pass) => {
    const session = agent(STRICT_GITMEM)
    await session.start()
    await session.work(4)
    expect(await session.stop()).toBeUndefined()
    await pass(session)
    expect(await session.stop()).toContain('`session_close`')
    await session.use('gitmem', 'session_close')
    expect(await session.stop()).toBeUndefined()
  })
})

test('close_session saves its summary as a note of the session', async () => {
  const { call, store } = agent()
  await call('close_session', { summary: 'Moved the cart to integer cents.' }, { session: 's1' })
  expect(new Memories(store, '/project').list({ limit: 5 })).toMatchObject([
    { kind: 'note', session: 's1', text: 'Moved the cart to integer cents.' },
  ])
})
