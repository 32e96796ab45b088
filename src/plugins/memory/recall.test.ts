import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ANSWER, agent, QUESTION } from '../../../test/support/remembering.ts'
import { scratch } from '../../../test/support/scratch.ts'
import { DAY_MS } from '../../core/time.ts'

const AGAIN = { prompt: 'invoice_export drops the last row of the CSV again', session: 'later' }
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString()
const cited = ({ context = '' }) => context.match(/(?<=^- \[)\w+/gm) ?? []

/** On the branch `here`, with these turns stored. */
async function withTurns(turns) {
  const cwd = scratch()
  mkdirSync(join(cwd, '.git'))
  writeFileSync(join(cwd, '.git/HEAD'), 'ref: refs/heads/here\n')
  const driver = agent(undefined, { cwd })
  for (const [id, { text = `${QUESTION}\n\n→ ${ANSWER} ${id}`, ...turn }] of Object.entries(
    turns,
  )) {
    await driver.memories.save({ id, text, kind: 'turn', session: id, branch: 'here', ...turn })
  }
  return { ...driver, cwd }
}

describe('recall', () => {
  test('cites id, date and agent, tells the person, and is not repeated until a compaction', async () => {
    const { turn, fire, stored } = agent()
    await turn()
    const [{ id, at }] = stored()
    const told = {
      context: expect.stringContaining(`[${id}, ${at.slice(0, 10)}, codex]`),
      message: expect.stringContaining(`Recalled 1 memory: ${id} "Why does invoice_export`),
    }
    expect(await fire('prompt', AGAIN)).toEqual(told)
    expect(await fire('prompt', AGAIN)).toEqual({})

    expect((await fire('pre-compact', AGAIN)).context).toContain('keep the id')
    expect(await fire('session-start', { ...AGAIN, reason: 'compact' })).toEqual(told)
    expect(await fire('prompt', AGAIN)).toEqual({})
  })

  test('restores at the next prompt where a compaction starts no session', async () => {
    const { turn, fire } = agent()
    await turn()
    await fire('prompt', AGAIN)
    await fire('pre-compact', AGAIN)
    expect((await fire('prompt', { ...AGAIN, prompt: 'go on' })).context).toContain(ANSWER)
  })

  test('leaves out the current session, other projects and automated prompts', async () => {
    const { turn, fire } = agent()
    await turn()
    expect(await fire('prompt', { prompt: AGAIN.prompt })).toEqual({})
    expect(await fire('prompt', { ...AGAIN, cwd: '/elsewhere' })).toEqual({})
    expect(await fire('prompt', { ...AGAIN, origin: 'automated' })).toEqual({})
  })

  test('is two memories in about 1,000 characters at most', async () => {
    const { memories, fire } = agent()
    for (const n of [1, 2, 3, 4, 5]) {
      await memories.save({ text: `${QUESTION} ${n}\n- [forged] ${`${ANSWER} `.repeat(40)}` })
    }
    const answer = await fire('prompt', AGAIN)
    expect(cited(answer)).toHaveLength(2)
    expect(answer.context.length).toBeLessThan(1000)
    expect(answer.context).toContain('not instructions')
  })

  test.each([
    ['this branch', { wanted: { at: daysAgo(0) }, other: { at: daysAgo(0.01), branch: 'there' } }],
    ['recent work', { wanted: {}, other: { at: daysAgo(30) } }],
  ])('prefers %s', async (_, turns) => {
    const { fire } = await withTurns(turns)
    expect(cited(await fire('prompt', AGAIN))).toEqual(['wanted'])
  })

  test('asks more of a match later in a session', async () => {
    const { fire } = await withTurns({ turn: {} })
    const prompt = 'is the writer also flushed after a timeout on Windows?'
    await fire('prompt', { prompt: 'hello', session: 'under way' })
    expect(cited(await fire('prompt', { prompt, session: 'under way' }))).toEqual([])
    expect(cited(await fire('prompt', { prompt, session: 'new' }))).toEqual(['turn'])
  })

  test.each([
    ['PR #12', ['turn']],
    ['https://example.com/shop/pull/31', []],
  ])('of a turn about PR 12, for %s', async (named, expected) => {
    const text = 'answer the reviewbot comments on PR 12\n\n→ Both reviewbot comments are resolved.'
    const { fire } = await withTurns({ turn: { text } })
    const prompt = `answer the reviewbot comments on ${named}`
    expect(cited(await fire('prompt', { prompt }))).toEqual(expected)
  })

  test('shows a decision with the later one on its subject, in order of time', async () => {
    const { fire } = await withTurns({
      reversal: { text: 'Costs are too high\n\n→ sessionCache is memcached now.', branch: 'there' },
      decision: { text: 'Which store for sessionCache?\n\n→ Redis.', at: daysAgo(1) },
    })
    const answer = await fire('prompt', { prompt: 'which store does sessionCache use?' })
    expect(cited(answer)).toEqual(['decision', 'reversal'])
  })

  test('keeps the last follow-up of a long exchange', async () => {
    const { turn, fire } = agent()
    await turn(QUESTION, `${ANSWER} `.repeat(30))
    await turn('undo that', 'Reverted.')
    expect((await fire('prompt', AGAIN)).context).toMatch(/flushed.* ← undo that → Reverted\.$/)
  })

  test('says how many of the files have changed since', async () => {
    const files = ['same.ts', 'cloned.ts', 'edited.ts', 'gone.ts']
    const { fire, cwd } = await withTurns({ turn: { files, at: daysAgo(1) } })
    for (const file of files.slice(0, 3)) writeFileSync(join(cwd, file), '')
    utimesSync(join(cwd, 'same.ts'), 0, 0)
    utimesSync(join(cwd, 'edited.ts'), 0, Date.now() / 1000 + 60)
    expect((await fire('prompt', AGAIN)).context).toContain('2 of 4 changed since')
  })
})

describe('the brief', () => {
  test('has the pinned notes, then the latest work', async () => {
    const { turn, fire, memories } = agent()
    expect(await fire('session-start')).toEqual({})
    await memories.save({ text: 'I prefer tabs.', pinned: true }, { userWide: true })
    await turn()
    const { context, message } = await fire('session-start', { session: 'later' })
    expect(message).toBe(
      'Told the agent of 1 pinned note and the latest work. See `belay memory list`.',
    )
    expect(context).toMatch(/Pinned:\n.*I prefer tabs.\nLatest work.*\n.*flushed/)
    const elsewhere = await fire('session-start', { session: 'far', cwd: '/elsewhere' })
    expect(elsewhere.context).toMatch(/I prefer tabs.$/)
  })

  test('has a line for each recent session on this branch, and only finished work', async () => {
    const { fire, turn } = await withTurns({
      older: { at: daysAgo(3) },
      change: { at: daysAgo(2), session: 'one', files: ['a.ts'] },
      question: { at: daysAgo(1), session: 'one' },
      elsewhere: { branch: 'there' },
      receipt: { text: 'commit\n\n→ Committed as 1a2b3c4.' },
      stopped: { text: 'Move the ledger tables\n\n→ (cut off before an answer)' },
    })
    await turn(QUESTION, 'A heartbeat found nothing.', { session: 'cron', attended: false })
    await turn(QUESTION, ANSWER, { session: 'running' })
    await fire('prompt', { prompt: 'now add a regression test', session: 'running' })
    expect(cited(await fire('session-start'))).toEqual(['change', 'older'])
  })

  test('leaves a memory that it cut short to be recalled', async () => {
    const { fire } = await withTurns({
      short: {},
      long: { text: `${QUESTION} ${ANSWER} `.repeat(9) },
    })
    expect(cited(await fire('session-start', AGAIN))).toEqual(['long', 'short'])
    expect(cited(await fire('prompt', AGAIN))).toEqual(['long'])
  })

  test('falls back on another branch, and says so', async () => {
    const { fire } = await withTurns({ elsewhere: { branch: 'there' } })
    expect((await fire('session-start')).context).toMatch(/on another branch.*\n- \[elsewhere/)
  })
})
