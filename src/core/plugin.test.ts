import { spawnSync } from 'node:child_process'
import { expect, it } from 'vitest'

it('compiles right answers, and no wrong one', { timeout: 60_000 }, () => {
  const tsc = ['node_modules/typescript/bin/tsc', '--ignoreConfig', '--noEmit', '--strict']
  const file = ['--allowImportingTsExtensions', '--skipLibCheck', 'src/core/plugin.test-d.ts']
  const { stdout, status } = spawnSync(process.execPath, [...tsc, ...file], { encoding: 'utf8' })
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 })
})
