import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { recorder } from '../../test/support/recorder.ts'
import { label } from '../core/context.ts'
import { DAY_MS } from '../core/time.ts'
import { Store } from '../store/store.ts'
import { latest, verify } from './read-trail.ts'
import { recordDatabase } from './tables.ts'

const DENIAL = { outcome: { verdict: { decision: 'deny', by: 'rules', reason: 'CI deploys.' } } }
const BLOCK = { outcome: { verdict: { decision: 'block', by: 'rules' } } }
const SECRET = `DB_PASSWORD=${'hunter2!'.repeat(2)}`

const typesOf = (entries) => entries.map(({ type }) => type)
const trailOf = (store) => latest(store, {}, 10_000)

describe('order', () => {
  test('a session is held whole, and each entry knows its turn', async () => {
    const { record, sessions, store } = recorder()
    const agent = { id: 'a1', type: 'explorer' }
    const recall = { type: 'LOOKED', by: 'memory', memories: ['m1'] }
    await record('session-start')
    await record('prompt', { prompt: 'Ship it' }, { entries: [recall] })
    await record('pre-tool', { command: 'deploy' }, DENIAL)
    await record('subagent-start', { agent })
    await record('prompt', { agent, prompt: 'Look around' })
    await record('subagent-stop', { agent })
    await record('turn-end', { reply: 'I may not.' })
    await record('prompt', { prompt: 'Then test it' })
    await record('pre-compact')
    await record('session-end')

    expect((await sessions.entries()).map(({ turn, type }) => `${turn} ${type}`)).toEqual([
      '0 STARTED',
      ...['1 PROMPT', '1 LOOKED', '1 CALL', '1 DENIED'],
      ...['1 SUBAGENT_STARTED', '1 PROMPT', '1 SUBAGENT_STOPPED', '1 REPLY'],
      ...['2 PROMPT', '2 COMPACTED', '2 ENDED'],
    ])
    const [first, second] = await sessions.turns()
    expect(first).toMatchObject({
      prompt: 'Ship it',
      reply: 'I may not.',
      ended: expect.any(Number),
    })
    expect([second.prompt, second.ended]).toEqual(['Then test it', undefined])
    expect(typesOf(trailOf(store))).toEqual(['LOOKED', 'DENIED'])
  })

  test('a turn says why it failed, unless a later try succeeded', async () => {
    const { record, sessions } = recorder()
    await record('prompt', { prompt: 'Ship it' })
    await record('turn-failed', { reason: 'other' })
    await record('turn-end', { prompt: 'Ship it', reply: 'Shipped.' })
    await record('prompt', { prompt: 'Then test it' })
    await record('waiting', { reason: 'question' })
    await record('turn-failed', { reason: 'rate-limit' })

    expect((await sessions.turns()).map(({ failed }) => failed)).toEqual([undefined, 'rate-limit'])
    expect(await sessions.entries({ limit: 2 })).toMatchObject([
      { type: 'WAITING', reason: 'question' },
      { type: 'TURN_FAILED', reason: 'rate-limit' },
    ])
  })

  test.each([
    ['its id', { callId: 'a', command: 'make' }, { callId: 'b', command: 'make' }],
    ['what it ran, where it has no id', { command: 'make a' }, { command: 'make b' }],
  ])('a result is tied to its call by %s', async (_, one, other) => {
    const { record, sessions } = recorder()
    await record('pre-tool', one)
    await record('pre-tool', other)
    await record('pre-tool', one, DENIAL)
    await record('post-tool', one)
    await record('post-tool', other)
    await record('post-tool', other)
    const [first, second, denied, ...rest] = await sessions.entries()
    const calls = [denied.cursor, first.cursor, second.cursor, undefined]
    expect(rest.map(({ call }) => call)).toEqual(calls)
  })

  test('a cursor reads on from where a reader left off, and back from there', async () => {
    const { record, sessions } = recorder()
    for (const command of 'abcde') await record('post-tool', { command })
    const read = async (query) => (await sessions.entries(query)).map(({ command }) => command)
    const { cursor } = (await sessions.entries())[1]
    expect(await read({ limit: 2 })).toEqual(['d', 'e'])
    expect(await read({ after: cursor, limit: 2 })).toEqual(['c', 'd'])
    expect(await read({ before: cursor })).toEqual(['a'])
    await expect(read({ limit: -1 })).rejects.toThrow('whole number')
  })

  test('a repeated event is written once, with what only its second copy knew', async () => {
    const { record, sessions } = recorder()
    const failure = { id: 'hook-failed', source: 'flaky', cause: 'threw', detail: 'no' }
    await record('prompt', { id: 'same', prompt: 'Hello' })
    await record('prompt', { id: 'same', prompt: 'Hello' }, { outcome: { reports: [failure] } })
    await record('prompt', { id: 'same', prompt: 'Hello' }, { outcome: { reports: [failure] } })
    expect(typesOf(await sessions.entries())).toEqual(['PROMPT', 'FAILED'])
    expect(await sessions.list()).toMatchObject([{ turns: 1 }])
  })

  test('a turn whose prompt event never came is begun by its end', async () => {
    const { record, sessions } = recorder()
    await record('turn-end', { prompt: 'Why?', reply: 'Because.' })
    await record('turn-end', { prompt: 'Save a note', reply: 'Saved.', continued: true })
    expect(await sessions.turns()).toMatchObject([{ number: 1, prompt: 'Why?', reply: 'Saved.' }])
  })

  test("another project's sessions cannot be read", async () => {
    const { record, sessions } = recorder()
    await record('prompt', { session: 'ours', prompt: 'Ours' })
    await record('prompt', { session: 'theirs', projectId: 'other', prompt: 'Theirs' })
    expect(await sessions.list()).toMatchObject([{ session: 'ours' }])
    expect(await sessions.turns({ session: 'ours' })).toMatchObject([{ prompt: 'Ours' }])
    expect(await sessions.entries({ session: 'theirs' })).toEqual([])
  })
})

describe('text', () => {
  const textsOf = async (sessions) => (await sessions.entries()).flatMap(({ text }) => text ?? [])

  test('is scrubbed and bounded, and is not in the trail', async () => {
    const { record, sessions, store } = recorder()
    const injected = label({ source: 'memory', text: 'an older memory' })
    await record('prompt', { prompt: `${injected}Use ${SECRET}<private> my salary</private>` })
    await record('turn-end', { reply: 'word '.repeat(5000) })
    const [prompt, reply] = await textsOf(sessions)
    expect(prompt).toBe('Use DB_PASSWORD=[redacted]')
    expect(reply).toHaveLength(6000)
    expect(trailOf(store)).toEqual([])
  })

  test.each([
    ['without consent', {}, { keepsText: false }],
    ['of a blocked prompt', {}, BLOCK],
    ['of an automated turn', { origin: 'automated' }, {}],
    ['of a turn that was private throughout', { prompt: '<private>My salary?</private>' }, {}],
  ])('is not held %s', async (_, sketch, options) => {
    const { record, sessions } = recorder()
    await record('prompt', { prompt: 'My salary?', ...sketch }, options)
    await record('turn-end', { prompt: 'My salary?', reply: 'Your salary is low.' })
    expect(await sessions.turns()).toHaveLength(1)
    expect(await textsOf(sessions)).toEqual([])
  })

  test('stays with its turn when a message is blocked in mid-turn', async () => {
    const { record, sessions } = recorder()
    await record('prompt', { prompt: 'Fix it' })
    await record('prompt', { prompt: 'My salary?' }, BLOCK)
    await record('turn-end', { reply: 'Fixed.' })
    expect(await sessions.turns()).toMatchObject([{ prompt: 'Fix it', reply: 'Fixed.' }])
  })

  test('is all that is held with the trail off, and with both off nothing is', async () => {
    const { record, sessions, store } = recorder({ keepsTrail: false })
    await record('prompt', { prompt: 'Ship it' })
    await record('pre-tool', { command: 'deploy' }, DENIAL)
    await record('post-tool', { command: 'make' })
    await record('prompt', { session: 'unseen', prompt: 'Hello' }, { keepsText: false })
    expect(await sessions.entries()).toMatchObject([{ type: 'PROMPT', text: 'Ship it' }])
    expect(await sessions.list()).toHaveLength(1)
    expect(trailOf(store)).toEqual([])
  })
})

describe("plugins' entries", () => {
  test('are redacted and bounded, whatever their shape', async () => {
    const { record, sessions } = recorder()
    const entries = [
      { type: 'ACTION', by: 'mine', status: SECRET, paths: Array(99).fill('x'.repeat(999)) },
      { type: 'ACTION', by: 'mine', reason: { SECRET }, text: SECRET, session: 'forged' },
      { type: 'PROMPT', by: 'mine' },
    ]
    await record('session-start', {}, { entries })
    const [, first, second, ...rest] = await sessions.entries()
    expect(first.status).toBe('DB_PASSWORD=[redacted]')
    expect(first.paths.map(({ length }) => length)).toEqual(Array(20).fill(500))
    expect(Object.keys(second)).toEqual(['cursor', 'at', 'turn', 'type', 'event', 'by'])
    expect(rest).toEqual([])
  })

  test('can mark a call as a look-up, and replace the reason of their own denial', async () => {
    const { record, store } = recorder()
    const mcp = { server: 'ditto', tool: 'search_memories' }
    await record('post-tool', { mcp }, { entries: [{ type: 'LOOKED', by: 'reminders' }] })
    const entries = [{ type: 'DENIED', by: 'rules', memories: ['m1'] }]
    await record('pre-tool', { command: 'deploy' }, { ...DENIAL, entries })
    expect(trailOf(store)).toMatchObject([
      { type: 'LOOKED', tool: 'ditto/search_memories' },
      { type: 'DENIED', command: 'deploy', memories: ['m1'] },
    ])
    expect(trailOf(store)[1].reason).toBeUndefined()
  })
})

test("the trail is found by any of a project's ids, and shows its path", async () => {
  const { record, store } = recorder()
  for (const projectId of ['a', 'b', 'other', 'a']) await record('post-tool', { projectId })
  expect(latest(store, { projectIds: ['a', 'b'] }, 2)).toMatchObject([
    { seq: 2, project: '/project' },
    { seq: 4, project: '/project' },
  ])
})

describe('while events.db is locked', () => {
  function lock(root) {
    const holder = new Store(root)
    onTestFinished(() => holder.close())
    recordDatabase(holder).exec('BEGIN IMMEDIATE')
    return () => recordDatabase(holder).exec('COMMIT')
  }

  test.each(['writer', 'reader'])('entries wait in the spool for the next %s', async (next) => {
    const { home, record, sessions, store } = recorder()
    const unlock = lock(home.root)
    await record('pre-tool', { command: 'make' })
    await record('post-tool', { command: 'make' })
    expect(await sessions.entries()).toEqual([])
    unlock()

    if (next === 'writer') await record('session-end')
    const [call, result] = await sessions.entries()
    expect(result).toMatchObject({ type: 'RESULT', call: call.cursor })
    expect(readdirSync(join(home.root, 'spool'))).toEqual([])
    expect(verify(store)).toMatchObject({ ok: true, entries: 1 })
  })

  test('a file that outlives its draining adds nothing, and a damaged one stops nothing', async () => {
    const { home, record, sessions } = recorder()
    const unlock = lock(home.root)
    await record('post-tool', { command: 'make' })
    unlock()
    const spool = join(home.root, 'spool')
    const file = join(spool, readdirSync(spool)[0])
    const content = readFileSync(file)
    await sessions.entries()

    writeFileSync(file, content)
    writeFileSync(join(spool, '1.json'), '{"sour')
    await record('session-end')
    expect(typesOf(await sessions.entries())).toEqual(['RESULT', 'ENDED'])
    expect(readdirSync(spool)).toEqual(['1.json.damaged'])
  })
})

describe('retention', () => {
  test('drops what is older than its days, text and sessions too', async () => {
    const { record, sessions, store } = recorder()
    vi.setSystemTime(Date.now() - 91 * DAY_MS)
    onTestFinished(() => vi.useRealTimers())
    await record('prompt', { prompt: 'Old' })
    await record('post-tool', { session: 'old', command: 'make' })
    vi.useRealTimers()
    await record('session-start', { reason: 'resume' })
    expect(typesOf(await sessions.entries())).toEqual(['STARTED'])
    expect(await sessions.list()).toMatchObject([{ session: 'first' }])
    expect(verify(store)).toMatchObject({ ok: true, entries: 0 })
  })

  test("counts the trail's entries, and the record reaches back no further", async () => {
    const { record, sessions, store } = recorder({ retention: { keep_days: 9, keep_entries: 100 } })
    for (let step = 1; step <= 256; step++) {
      await record('pre-tool', { command: `step ${step}` })
      await record('post-tool', { command: `step ${step}` })
    }
    expect(verify(store)).toMatchObject({ ok: true, entries: 100 })
    const entries = await sessions.entries({ limit: 1000 })
    expect(entries).toHaveLength(200)
    expect(entries[0]).toMatchObject({ type: 'CALL', command: 'step 157' })
  })
})
