import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { recorder } from '../../../test/support/recorder.ts'
import { ANSWER, agent, QUESTION } from '../../../test/support/remembering.ts'
import { label } from '../../core/context.ts'
import { isChatter } from './chatter.ts'
import { scrub } from './scrub.ts'

describe('capture', () => {
  test('keeps the turn once, with the files that it changed', async () => {
    const { fire, turn, stored } = agent()
    await fire('prompt', { prompt: QUESTION })
    await fire('post-tool', { paths: ['/project/src/export.ts'] })
    await fire('post-tool', { paths: ['/project/not-changed.ts'], status: 'failed' })
    await fire('turn-end', { reply: ANSWER })
    await turn(QUESTION.toUpperCase(), ANSWER, { session: 'other' })
    expect(stored()).toMatchObject([
      { kind: 'turn', host: 'codex', text: `${QUESTION}\n\n→ ${ANSWER}`, files: ['src/export.ts'] },
    ])
  })

  test('stores nothing, not even the open prompt, without consent', async () => {
    const { fire, memories, stored } = agent('')
    await fire('prompt', { prompt: QUESTION })
    expect(memories.database.all('SELECT * FROM open_turns')).toEqual([])
    await fire('turn-end', { prompt: QUESTION, reply: ANSWER })
    expect(stored()).toEqual([])
  })

  test('skips automated turns, subagents and the answer to a hook', async () => {
    const { turn, fire, stored } = agent()
    await turn(QUESTION, ANSWER, { origin: 'automated' })
    await turn(QUESTION, ANSWER, { agent: { id: 'child' } })
    await fire('turn-end', { prompt: QUESTION, reply: ANSWER, continued: true })
    expect(stored()).toEqual([])
  })

  test("leaves out private spans and Belay's own injections", async () => {
    const { turn, stored } = agent()
    const injected = label({ source: 'memory', text: 'an older memory' })
    await turn(`${injected}${QUESTION}<private>my salary</private>`)
    await turn(
      '<private>What about my salary?</private>',
      'Your salary is far below the market rate.',
    )
    expect(stored().map(({ text }) => text)).toEqual([`${QUESTION}\n\n→ ${ANSWER}`])
  })

  test('does not bring back a forgotten turn', async () => {
    const { turn, memories, stored } = agent()
    await turn()
    memories.forget([stored()[0].id])
    await turn()
    expect(stored()).toEqual([])
  })
})

describe('an exchange', () => {
  const texts = (stored) => stored().map(({ text }) => text)

  test.each([
    'yes',
    'the second',
    'no, undo that, it breaks old links',
    'ja',
    '好的',
    'belay pass c4697dfc95',
  ])('is joined by %j, and keeps its id', async (prompt) => {
    const { fire, turn, stored } = agent()
    await turn()
    const [{ id }] = stored()
    await fire('prompt', { prompt })
    await fire('post-tool', { paths: ['/project/a.ts'] })
    await fire('turn-end', { reply: 'Done.' })
    const text = `${QUESTION}\n\n→ ${ANSWER}\n\n← ${prompt}\n\n→ Done.`
    expect(stored()).toMatchObject([{ id, text, files: ['a.ts'] }])
  })

  test('is joined by no new request, commit receipt or turn that follows a private one', async () => {
    const { turn, stored } = agent()
    await turn()
    await turn('commit this', 'Committed as 1a2b3c4, after typecheck, biome and 1219 unit tests.')
    await turn('fix the readme', 'Corrected the install command and two broken anchors.')
    await turn('<private>my salary</private>', 'Shall I look it up?')
    await turn('yes', 'Payroll lists the amount under compensation.')
    expect(texts(stored).map((text) => text.split('\n')[0])).toEqual([
      'yes',
      'fix the readme',
      QUESTION,
    ])
    expect(texts(stored).join()).not.toContain('←')
  })

  test('has the request, what was typed meanwhile, and the files from before that', async () => {
    const { fire, turn, stored } = agent()
    await fire('prompt', { prompt: QUESTION, turn: 'interrupted' })
    await fire('post-tool', { paths: ['/project/a.ts'] })
    await turn('A task has finished', 'Noted.', { origin: 'automated', turn: 'notice' })
    await turn('and keep it short', ANSWER, { turn: 'last' })
    const text = `${QUESTION}\n\nand keep it short\n\n→ ${ANSWER}`
    expect(stored()).toMatchObject([{ text, files: ['a.ts'] }])
  })

  test('is kept when its session ends in mid-turn', async () => {
    const { fire, stored } = agent()
    await fire('prompt', { prompt: QUESTION })
    await fire('session-end')
    expect(texts(stored)).toEqual([`${QUESTION}\n\n→ (cut off before an answer)`])
  })

  test.each([
    [
      'claude-code',
      `Implement the following plan:\n\n${QUESTION}\n\nIf you need specific details from before exiting plan mode, read a.jsonl`,
    ],
    [
      'codex',
      `# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\n${QUESTION}`,
    ],
  ])('has none of the boilerplate of %s', async (host, prompt) => {
    const { turn, stored } = agent()
    await turn(prompt, ANSWER, { host })
    expect(texts(stored)).toEqual([`${QUESTION}\n\n→ ${ANSWER}`])
  })
})

describe('a turn in which the agent crashes', () => {
  const CUT = `${QUESTION}\n\n→ (cut off before an answer)`

  async function crashed(minutes = 31) {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => vi.useRealTimers())
    const driver = agent(undefined, { session: 'first' })
    const { record, sessions } = recorder({}, driver.home.root)
    await driver.fire('prompt', { prompt: QUESTION })
    await record('prompt', { prompt: QUESTION })
    await driver.fire('post-tool', { paths: ['/project/a.ts'] })
    const wait = (amount) => vi.advanceTimersByTime(amount * 60_000)
    wait(minutes)
    const next = (fields) => driver.fire('session-start', { session: 'next', ...fields })
    return { ...driver, record, sessions, wait, next }
  }

  test('is kept by the next session of its project, however much later', async () => {
    const { next, turn, stored, sessions } = await crashed(5 * 24 * 60)
    await turn(QUESTION, ANSWER, { session: 'elsewhere', cwd: '/other' })
    expect(stored()).toEqual([])
    await next()
    await next()
    const [{ started, last }] = await sessions.list()
    const at = new Date(started).toISOString()
    expect(stored()).toMatchObject([{ text: CUT, session: 'first', files: ['a.ts'], at }])
    expect(last).toBe(started)
  })

  test('is left alone while its session still makes calls', async () => {
    const { next, record, stored } = await crashed()
    await record('post-tool', { command: 'make' })
    await next()
    expect(stored()).toEqual([])
  })

  test('gets its answer if it had only been waiting', async () => {
    const { next, fire, stored, sessions } = await crashed()
    await next()
    await fire('post-tool', { paths: ['/project/b.ts'] })
    await fire('turn-end', { prompt: QUESTION, reply: ANSWER })
    const text = `${QUESTION}\n\n→ ${ANSWER}`
    expect(stored()).toMatchObject([{ text, files: ['a.ts', 'b.ts'] }])
    expect(await sessions.turns()).toMatchObject([{ prompt: QUESTION }])
  })

  test('leaves the record too when it is forgotten', async () => {
    const { next, memories, stored, sessions } = await crashed()
    await next()
    memories.forget([stored()[0].id])
    expect(JSON.stringify(await sessions.turns())).not.toContain(QUESTION)
  })
})

test('a text can be saved again after its first memory was edited or superseded', async () => {
  const { memories, stored } = agent()
  const first = await memories.save({ text: 'alpha' })
  await memories.update(first.memory.id, { text: 'beta' })
  const second = await memories.save({ text: 'alpha' })
  await memories.update(second.memory.id, { supersededBy: first.memory.id })
  expect((await memories.save({ text: 'alpha' })).result).toBe('added')
  expect((await memories.save({ text: ' alpha\n' })).result).toBe('known')
  expect(stored().map(({ text }) => text)).toEqual(['alpha', 'beta'])
})

describe('notes that differ only in case', () => {
  const [safe, forced] = ['Use git branch -d', 'Use git branch -D']
  const load = async (memories, text) =>
    memories.insert(scrub({ project: '/project', text })).result
  const asInVersion1 = ({ database }, table) =>
    database.run(`UPDATE ${table} SET fingerprint = substr(fingerprint, 1, 24)`)

  test.each([false, true])('are two notes (the first is of version 1: %j)', async (isOld) => {
    const { memories, stored } = agent()
    await memories.save({ text: safe })
    if (isOld) asInVersion1(memories, 'memories')
    expect((await memories.save({ text: forced })).result).toBe('added')
    expect(await load(memories, safe.toUpperCase())).toBe('added')
    for (const text of [safe, forced, safe.toUpperCase()]) {
      expect((await memories.save({ text })).memory.text).toBe(text)
      expect(await load(memories, text)).toBe('known')
    }
    expect(stored()).toHaveLength(3)
  })

  test('are forgotten one by one', async () => {
    const { memories } = agent()
    memories.forget([(await memories.save({ text: safe })).memory.id])
    expect(await load(memories, forced)).toBe('added')
    expect(await load(memories, safe)).toBe('forgotten')
  })

  test('stay forgotten under a tombstone of version 1, until they are saved', async () => {
    const { memories } = agent()
    memories.forget([(await memories.save({ text: forced, id: 'mine' })).memory.id])
    asInVersion1(memories, 'tombstones')
    expect(await load(memories, forced)).toBe('forgotten')
    expect((await memories.save({ text: forced })).result).toBe('added')
  })
})

test.each([
  ['thanks!', "You're welcome! Let me know if you need anything else.", true],
  ['commit it', 'Committed as 3f2a9c1.', true],
  ['run the tests again', 'All 48 tests pass.', true],
  ['谢谢', '不客气', true],
  ['which port does staging use?', '5433.', false],
  ['yes', 'Switched the queue to SQS FIFO, because ordering matters for refunds.', false],
  ['结账测试为什么失败', '因为缓存锁超时了', false],
])('chatter: %j answered %j is %j', (prompt, reply, expected) => {
  expect(isChatter(prompt, reply)).toBe(expected)
})
