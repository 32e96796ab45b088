import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { Store } from '../../../store/store.ts'
import { eraseTraces } from '../erase.ts'
import { Memories } from '../memories.ts'
import { periodOf } from './dates.ts'
import { excerpt, recall, search } from './index.ts'

const REPLY_MARK = '\n\n→ '
const FLAKY = `Why is checkout_test flaky on CI?${REPLY_MARK}It raced the Redis lock.`

let root: string
let store: Store
let memories: Memories

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'belay-'))
  store = new Store(root)
  memories = new Memories(store, 'shop')
})

afterEach(() => {
  store.close()
  rmSync(root, { recursive: true })
})

const ids = (find, query, options = {}) =>
  find(memories, query, { limit: 10, ...options }).map(({ memory }) => memory.id)

describe('search', () => {
  test.each([
    ['She wrote the migrations', 'writing'],
    ['She wrote the migrations', 'migrate'],
    ['see computeCartTotals', 'cart total'],
    ['see LOCK_TTL', 'lockTtl'],
    ['in src/cart/totals.ts', 'totals.ts'],
    ['the WebSocket closes', 'websockets'],
    ['Crème brûlée', 'creme'],
    ['数据库连接超时了', '连接'],
    ['我的猫很好', '猫'],
    ['データベースの接続', 'データ'],
    ['데이터베이스가 느립니다', '데이터베이스'],
    ['Ошибка соединения', 'ошибка'],
  ])('finds %j by %j', async (text, query) => {
    await memories.save({ id: 'wanted', text })
    await memories.save({ id: 'other', text: 'Something unconnected' })
    expect(ids(search, query)).toEqual(['wanted'])
  })

  test('finds a turn by a file that it changed', async () => {
    await memories.save({ id: 'a', text: 'Rounded once', files: ['src/money.ts'] })
    expect(ids(search, 'money.ts')).toEqual(['a'])
  })

  test('finds the answer that follows a matching question in its session', async () => {
    await memories.save({ id: 'asked', session: 's', text: 'Which broker did we pick?' })
    await memories.save({ id: 'between', session: 't', text: 'Lunch at noon' })
    await memories.save({ id: 'answered', session: 's', text: 'NATS, for its simplicity' })
    expect(ids(search, 'broker')).toEqual(['asked', 'answered'])
  })

  test('prefers a phrase, a title and a named date', async () => {
    await memories.save({ id: 'a', text: 'pool\nconnection refused', at: '2024-03-05T10:00:00Z' })
    await memories.save({ id: 'b', text: 'port\nrefused pool connection' })
    for (const query of ['connection refused', 'pool', 'refused on 5 March 2024']) {
      expect(ids(search, query)[0]).toBe('a')
    }
    expect(ids(search, '2024-03-05')).toEqual(['a'])
  })

  test('sees user-wide memories and no other project', async () => {
    await new Memories(store, 'blog').save({ id: 'theirs', text: 'Use pnpm here' })
    await memories.save({ id: 'everywhere', text: 'I like pnpm' }, { userWide: true })
    expect(ids(search, 'pnpm')).toEqual(['everywhere'])
  })

  test('takes any text as words', async () => {
    await memories.save({ id: 'a', text: FLAKY })
    const syntax = fc.constantFrom('"', '*', 'NEAR(', ' OR ', 'terms:', '\0', '\ud800', '9999-99')
    const noise = fc.array(fc.oneof(syntax, fc.string({ unit: 'binary' })))
    fc.assert(
      fc.property(noise, (parts) => {
        expect(ids(search, `redis ${parts.join('')}`)).toEqual(['a'])
      }),
    )
    expect(ids(search, `${'x'.repeat(10_000_000)} redis`)).toEqual(['a'])
  })
})

describe.each([search, recall])('the options of %o', (find) => {
  test.each([
    [{}, ['new', 'old']],
    [{ kind: 'lesson' }, ['old']],
    [{ exceptIds: ['old'] }, ['new']],
    [{ exceptSession: 's' }, []],
    [{ exceptSession: 's', exceptSince: '2025' }, ['old']],
  ])('%j', async (options, expected) => {
    const at = '2024-01-01T00:00:00.000Z'
    await memories.save({ id: 'old', session: 's', text: FLAKY, kind: 'lesson', at })
    await memories.save({ id: 'new', session: 's', text: FLAKY })
    expect(ids(find, 'checkout_test is flaky', options).sort()).toEqual(expected)
    expect(ids(find, 'checkout_test is flaky', { limit: 1 })).toHaveLength(1)
  })
})

describe('recall in a store of one', () => {
  test.each([
    [FLAKY, 'checkout_test is flaky again. The Redis lock?', 1],
    [FLAKY, 'run the tests and fix what fails', 0],
    [FLAKY, 'add a lock icon beside the password field of the signup form', 0],
    ['数据库连接超时是因为连接池太小', '为什么数据库连接又超时了', 1],
    ['数据库连接超时是因为连接池太小', '因为首页太暗，请换一个颜色', 0],
  ])('of %j, for %j', async (text, prompt, amount) => {
    await memories.save({ text })
    expect(ids(recall, prompt)).toHaveLength(amount)
  })
})

test('a forgotten memory leaves no word in any file', async () => {
  for (let index = 0; index < 200; index++) await memories.save({ text: `filler${index} stays` })
  await memories.save({ id: 'a', text: 'zqxjkwv\nvwkjxqz', files: ['qqzzxxjj.ts'] })
  for (let index = 200; index < 300; index++) await memories.save({ text: `filler${index} stays` })
  memories.forget(['a'])
  eraseTraces(store)
  const bytes = readdirSync(root).map((name) => readFileSync(join(root, name), 'latin1'))
  expect(bytes.join()).toContain('filler299')
  expect(bytes.join()).not.toMatch(/qxjkw|wkjxq|qzzxx/)
  expect(ids(search, 'filler7')).toHaveLength(1)
})

test('an index of the older terms is built anew, and keeps no word of what is forgotten', async () => {
  await memories.save({ id: 'early', text: 'The zqxjkwv daemon ate the disk' })
  await memories.save({ id: 'late', text: 'The vwkjxqz daemon fell over' })
  await memories.save({ id: 'kept', text: 'The cache ate the memory' }, { userWide: true })
  memories.database.exec(`
    INSERT INTO memory_index (rowid, terms) VALUES (${2 * 128 + 1}, '1xfall 1xvwkjxqz');
    DROP TABLE memory_unindexed;
    UPDATE versions SET version = 1 WHERE owner = 'memory-index'`)
  store.close()
  memories = new Memories(store, 'shop')
  memories.forget(['early'])
  expect(ids(recall, 'the vwkjxqz daemon')).toEqual(['late'])
  expect(ids(search, 'ate')).toEqual(['kept'])
  memories.forget(['late'])
  eraseTraces(store)
  const bytes = readdirSync(root).map((name) => readFileSync(join(root, name), 'latin1'))
  expect(bytes.join()).not.toMatch(/qxjkw|wkjxq/)
})

test('a date without a year is the last such one', () => {
  expect(periodOf('back in November', Date.UTC(2025, 2))).toEqual({
    from: Date.UTC(2024, 10),
    to: Date.UTC(2024, 11),
  })
  expect(periodOf('it may fail', Date.UTC(2025, 2))).toBeUndefined()
})

describe('excerpt', () => {
  const filler = 'Nothing of note happened here. '.repeat(40)

  test('keeps a little of the question and the best of the answer', () => {
    const text = `Why so slow? ${filler}${REPLY_MARK}${filler}The index was missing. ${filler}`
    expect(excerpt({ kind: 'turn', text }, 'index', 200)).toMatch(
      /^Why so slow\?.{0,60} → ….*The index was missing/,
    )
  })

  test('is one line within the length', () => {
    const text = fc.array(fc.oneof(fc.constant(REPLY_MARK), fc.string({ unit: 'binary' })))
    fc.assert(
      fc.property(text, fc.string(), fc.nat(80), (parts, query, length) => {
        const line = excerpt({ kind: 'turn', text: parts.join('') }, query, length)
        expect(line.length).toBeLessThanOrEqual(length)
        expect(line).not.toMatch(/\n|\p{Surrogate}/u)
      }),
    )
  })
})
