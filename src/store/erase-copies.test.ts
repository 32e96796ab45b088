import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { eraseCopies } from './erase-copies.ts'
import { STATE_SCHEMA } from './state.ts'
import { Store } from './store.ts'

/** Another process reads them, since closing a file here would drop this one's locks on it. */
function wordsIn(root) {
  const files = ['events.db', 'events.db-wal'].map((name) => join(root, name))
  const bytes = execFileSync('cat', files, { encoding: 'latin1', maxBuffer: 2 ** 28 })
  return new Set(bytes.match(/<\d+>/g))
}

test('no old state stays in the files when the record is not rewritten, and no other is harmed', () => {
  const store = new Store(scratch())
  onTestFinished(() => store.close())
  const database = store.open(STATE_SCHEMA)
  const writes = fc.sample(fc.noBias(fc.tuple(fc.nat(2000), fc.nat(60))), {
    numRuns: 6000,
    seed: 1,
  })
  const values = new Map()
  for (const [number, [slot, repeats]] of writes.entries()) {
    const row = [`slot ${slot}`, `<${number}>`.repeat(repeats)]
    values.set(...row)
    database.run('INSERT OR REPLACE INTO state VALUES (?, ?, NULL)', ...row)
  }
  const live = new Set([...values.values()].join().match(/<\d+>/g))
  const strays = () => [...wordsIn(store.root)].filter((word) => !live.has(word))

  database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  expect(strays()).not.toEqual([])
  eraseCopies(store, [], false)
  expect(strays()).toEqual([])
  const rows = database.all('SELECT slot, value FROM state')
  expect(new Map(rows.map(({ slot, value }) => [slot, value]))).toEqual(values)
})
