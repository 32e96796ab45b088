import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { scratch } from '../support/scratch.ts'

test('plugin check fails on findings, and passes once they are pinned', async () => {
  const box = sandbox()
  const folder = scratch({ 'plugin.json': '{}', 'hooks/run.sh': 'echo hello\n' })
  const check = (...flags) => box.belay(['plugin', 'check', folder, ...flags])

  const failed = await check()
  expect(failed.exitCode).toBe(1)
  expect(failed.stdout).toMatch(/^hooks\/run.sh: unpinned-file: .*\n .*--pin.*\n1 finding\.\n$/)
  expect(JSON.parse((await check('--json')).stdout)).toMatchObject([{ rule: 'unpinned-file' }])

  expect((await check('--pin')).stdout).toContain('belay-pins.json')
  expect(await check('--json')).toMatchObject({ exitCode: 0, stdout: '[]\n' })
})
