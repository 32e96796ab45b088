import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { Store } from '../store/store.ts'
import { homeAt } from '../system/home.ts'
import { eraseEntries } from './erase.ts'
import { recordEntries } from './index.ts'
import { entriesAfter, latest, verify } from './read-trail.ts'
import { sanitizeDetails } from './sanitize.ts'
import { recordDatabase } from './tables.ts'
import { extendIndex, lastIndexedSeq } from './trail-search.ts'

async function trailOf(length, retention = { keep_days: 90, keep_entries: 1e6 }) {
  const home = homeAt(scratch())
  const store = new Store(home.root)
  onTestFinished(() => store.close())
  for (let id = 1; id <= length; id++) {
    const source = {
      id: `${id}`,
      name: 'mcp',
      host: 'codex',
      session: 's',
      project: '/p',
      projectId: 'p',
    }
    const entries = [{ type: 'ACTION', command: `step ${id}` }]
    await recordEntries(home, store, { source, entries, retention })
  }
  return store
}

test.each([
  [
    "UPDATE audit SET details = replace(details, 'step', 'stop') WHERE seq = 3",
    '3 has been altered',
  ],
  ['UPDATE audit SET at = 0 WHERE seq = 5', '5 has been altered'],
  ['DELETE FROM audit WHERE seq = 1', '1 has been removed'],
  ['DELETE FROM audit WHERE seq = 3', '3 has been removed'],
  ['DELETE FROM audit WHERE seq = 5', '5 has been removed'],
  ['DELETE FROM audit', '1 has been removed'],
])('verify finds: %s', async (sql, problem) => {
  const store = await trailOf(5)
  expect(verify(store)).toMatchObject({ ok: true, entries: 5 })
  recordDatabase(store).exec(sql)
  expect(verify(store)).toMatchObject({ ok: false, problem: `Entry ${problem}.` })
})

test('old entries are dropped, and the rest still verify', async () => {
  const store = await trailOf(1024, { keep_days: 90, keep_entries: 300 })
  expect(verify(store)).toMatchObject({ ok: true, entries: 300 })
  expect(latest(store, {}, 1000)[0].command).toBe('step 725')
})

test('erased entries still verify, and each erasure is an entry', async () => {
  const store = await trailOf(5)
  expect(eraseEntries(store, [1, 3, 4])).toBe(3)
  expect(eraseEntries(store, [3])).toBe(0)
  expect(verify(store)).toMatchObject({ ok: true, entries: 8, erased: 3 })
  const commands = latest(store, {}, 10).flatMap(({ command }) => command ?? [])
  expect(commands).toEqual(['step 2', 'step 5'])
})

test.each([
  ["UPDATE audit SET type = 'DENIED' WHERE seq = 3", 3],
  ["UPDATE audit SET details = json_set(details, '$.command', 'ls') WHERE seq = 3", 3],
  ['UPDATE audit SET details = (SELECT details FROM audit WHERE seq = 3) WHERE seq = 2', 2],
])('an erasure hides no tampering: %s', async (sql, seq) => {
  const store = await trailOf(5)
  eraseEntries(store, [3])
  recordDatabase(store).exec(sql)
  expect(verify(store)).toMatchObject({ ok: false, problem: `Entry ${seq} has been altered.` })
})

test('erasing an altered entry does not make it verify', async () => {
  const store = await trailOf(5)
  recordDatabase(store).exec('UPDATE audit SET at = 0 WHERE seq = 3')
  eraseEntries(store, [3])
  expect(verify(store)).toMatchObject({ ok: false, problem: 'Entry 3 has been altered.' })
})

test.each([
  ['belay memory add "a; b"', 'belay memory add …'],
  ['make && echo a b | belay memory add', 'make && echo … | belay memory add …'],
  [`printf '%s' "a | b" | belay lesson add -`, 'printf … | belay lesson add …'],
  ["cat > n <<'E'\na b\nE\nbelay memory add < n", 'cat > n … belay memory add …'],
  [`echo ${'a '.repeat(3000)}| belay memory add`, 'echo … belay memory add …'],
])("a memory's text is left out of a command: %#", (command, kept) => {
  expect(sanitizeDetails({ command }).command).toBe(kept)
})

async function addCommands(store, commands) {
  const source = {
    id: 'more',
    name: 'mcp',
    host: 'codex',
    session: 's',
    project: '/p',
    projectId: 'p',
  }
  const entries = commands.map((command) => ({ type: 'ACTION', command, status: 'completed' }))
  const retention = { keep_days: 90, keep_entries: 1e6 }
  await recordEntries(homeAt(store.root), store, { source, entries, retention })
}

const found = (store, containing, limit = 1000) =>
  latest(store, { containing }, limit).map(({ command }) => command)

test('a search finds each entry once and in order, whether it is indexed yet or not', async () => {
  const store = await trailOf(300)
  expect(lastIndexedSeq(recordDatabase(store))).toBe(256)
  const steps = [25, 250, 251, 252, 253, 254, 255, 256, 257, 258, 259].map((id) => `step ${id}`)
  expect(found(store, 'step 25')).toEqual(steps)
  expect(found(store, 'step 25', 5)).toEqual(steps.slice(-5))
  expect(found(store, '99')).toEqual(['step 99', 'step 199', 'step 299'])
  expect([...entriesAfter(store, { containing: 'step 25' }, 254)]).toHaveLength(5)
})

test.each([
  ['indexed', 1000],
  ['not indexed', 0],
])('a search takes its text as it is, %s', async (_, most) => {
  const store = await trailOf(0)
  const commands = [
    'git status',
    'ls *.[ch]',
    'echo "a" OR b',
    'cat a\\b',
    'echo 日本語 🙂!',
    'x\ny',
  ]
  await addCommands(store, commands)
  extendIndex(recordDatabase(store), most)
  const texts = ['status', '*.[c', '"a" OR', 'a\\b', '語 🙂', 'x\ny']
  expect(texts.map((text) => found(store, text))).toEqual(commands.map((command) => [command]))
  expect(['command', 'completed', 'Git', 'g?t'].flatMap((text) => found(store, text))).toEqual([])
})

test('the index keeps nothing of an entry that is erased or dropped', async () => {
  const store = await trailOf(512, { keep_days: 90, keep_entries: 300 })
  await addCommands(store, ['login zqxj'])
  const database = recordDatabase(store)
  extendIndex(database, 1)
  const holdsText = () =>
    database.all("SELECT 1 FROM audit_text_data WHERE instr(block, CAST('qxj' AS BLOB))").length > 0
  expect(holdsText()).toBe(true)
  eraseEntries(store, [513])
  expect(holdsText()).toBe(false)
  expect(database.get('SELECT min(rowid) AS seq FROM audit_text').seq).toBe(213)
})
