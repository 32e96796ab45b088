import { expect, it } from 'vitest'
import { hasSqlite, hasStableSqlite } from './sqlite.ts'

it("uses Node's own SQLite only in versions that load it without a warning", () => {
  const warning = ['20.12.0', '22.22.0', '24.0.0', '24.14.1', '25.6.1']
  const quiet = ['24.15.0', '25.7.0', '26.0.0']
  expect([...warning, ...quiet].filter(hasStableSqlite)).toEqual(quiet)
})

it('can do without the package wherever numbered parameters and FTS5 work', () => {
  const lacking = ['20.20.2', '22.19.0', '23.11.1', '24.6.0']
  const working = ['22.20.0', '24.7.0', '25.0.0']
  expect([...lacking, ...working].filter((each) => hasSqlite(each))).toEqual(working)
})
