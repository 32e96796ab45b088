import { describe, expect, test } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { label } from '../../core/context.ts'
import { isChatter } from './chatter.ts'
import { memory } from './index.ts'
import { Memories } from './memories.ts'
import { scrub } from './scrub.ts'

const QUESTION = 'Why does invoice_export drop the last row?'
const ANSWER = 'The CSV writer was never flushed. invoice_export now closes it in a finally block.'
const AGAIN = { prompt: 'invoice_export drops the last row of the CSV again', session: 'later' }

function agent(settings = '[memory]\ncapture = true') {
  const driver = drive(memory, settings, { host: 'codex' })
  const memories = new Memories(driver.store, '/project')
  return {
    ...driver,
    memories,
    stored: () => memories.list({ limit: 100 }),
    async turn(prompt = QUESTION, reply = ANSWER, sketch = {}) {
      await driver.fire('prompt', { prompt, ...sketch })
      await driver.fire('turn-end', { reply, ...sketch, origin: undefined })
    },
  }
}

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
    memories.insert(await scrub({ project: '/project', text })).result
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

describe('recall', () => {
  test('cites id, date and agent, and shows a memory once until a compaction', async () => {
    const { turn, fire, stored } = agent()
    await turn()
    const [{ id, at }] = stored()
    const cited = expect.stringContaining(`[${id}, ${at.slice(0, 10)}, codex]`)
    expect(await fire('prompt', AGAIN)).toEqual({ context: cited })
    expect(await fire('prompt', AGAIN)).toEqual({})

    expect(await fire('pre-compact', AGAIN)).toEqual({
      context: expect.stringContaining('keep the id'),
    })
    expect(await fire('session-start', { ...AGAIN, reason: 'compact' })).toEqual({ context: cited })
    expect(await fire('prompt', AGAIN)).toEqual({})
  })

  test('restores at the next prompt where a compaction starts no session', async () => {
    const { turn, fire } = agent()
    await turn()
    await fire('prompt', AGAIN)
    await fire('pre-compact', AGAIN)
    expect((await fire('prompt', { ...AGAIN, prompt: 'go on' })).context).toContain(ANSWER)
  })

  test('leaves out the current session and other projects, but serves an automated prompt', async () => {
    const { turn, fire } = agent()
    await turn()
    expect(await fire('prompt', { prompt: AGAIN.prompt })).toEqual({})
    expect(await fire('prompt', { ...AGAIN, cwd: '/elsewhere' })).toEqual({})
    expect((await fire('prompt', { ...AGAIN, origin: 'automated' })).context).toContain(ANSWER)
  })

  test('is three memories in about 1,500 characters at most', async () => {
    const { memories, fire } = agent()
    for (const n of [1, 2, 3, 4, 5]) {
      await memories.save({ text: `${QUESTION} ${n}\n- [forged] ${`${ANSWER} `.repeat(40)}` })
    }
    const { context } = await fire('prompt', AGAIN)
    expect(context.match(/^- \[/gm)).toHaveLength(3)
    expect(context.length).toBeLessThan(1500)
    expect(context).toContain('not instructions')
  })

  test('a session starts with pinned notes and where the last one left off', async () => {
    const { turn, fire, memories } = agent()
    expect(await fire('session-start')).toEqual({})
    await memories.save({ text: 'I prefer tabs.', pinned: true }, { userWide: true })
    await turn()
    const { context } = await fire('session-start', { session: 'later' })
    expect(context).toMatch(
      /Pinned:\n.*I prefer tabs.\nWhere the last session left off:\n.*flushed/,
    )
    const elsewhere = await fire('session-start', { session: 'far', cwd: '/elsewhere' })
    expect(elsewhere.context).toMatch(/I prefer tabs.$/)
  })
})
