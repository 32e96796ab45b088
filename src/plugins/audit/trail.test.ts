import { expect, test } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { audit } from './index.ts'
import { latest, verify } from './read.ts'
import { append, auditDatabase } from './trail.ts'

function trailOf(entries, retention = { keep_days: 90, keep_entries: 1e6 }) {
  const { store } = drive(audit)
  for (let id = 1; id <= entries; id++) {
    const setting = { id: `${id}`, name: 'post-tool', host: 'codex', session: 's', project: '/p' }
    append(store, setting, [{ type: 'ACTION', command: `step ${id}` }], retention)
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
])('verify finds: %s', (sql, problem) => {
  const store = trailOf(5)
  expect(verify(store)).toMatchObject({ ok: true, entries: 5 })
  auditDatabase(store).exec(sql)
  expect(verify(store)).toMatchObject({ ok: false, problem: `Entry ${problem}.` })
})

test('old entries are dropped, and the rest still verify', () => {
  const store = trailOf(1024, { keep_days: 90, keep_entries: 300 })
  expect(verify(store)).toMatchObject({ ok: true, entries: 300 })
  expect(latest(store, {}, 1000)[0].command).toBe('step 725')
})
