import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { Store } from '../store/store.ts'
import { homeAt } from '../system/home.ts'
import { recordEntries } from './index.ts'
import { latest, verify } from './read-trail.ts'
import { recordDatabase } from './tables.ts'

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
