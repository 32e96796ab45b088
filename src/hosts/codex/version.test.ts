import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/scratch.ts'
import { findOutdatedVersion } from './version.ts'

const session = (cli_version) => JSON.stringify({ type: 'session_meta', payload: { cli_version } })

it.each([
  ['0.99.0', true],
  ['0.165.0', true],
  ['0.166.0', false],
  ['1.0.0', false],
  ['0.0.0', false],
])('judges a latest session in %s as outdated: %s', (version, isOutdated) => {
  const folder = scratch({
    'sessions/2026/12/31/rollout-a.jsonl': session('0.100.0'),
    'sessions/2027/01/02/rollout-b.jsonl': session(version),
  })
  const named = isOutdated ? [expect.stringContaining(`Codex ${version}`)] : []
  expect(findOutdatedVersion(folder)).toEqual(named)
})

it('says nothing before the first session', () => {
  expect(findOutdatedVersion(scratch())).toEqual([])
})
