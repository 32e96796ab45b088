import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { testAgent } from 'belay-hooks/testing'
import { expect, it, onTestFinished } from 'vitest'
import plugin from './npm-to-pnpm.ts'

it('translates npm commands, and only in a pnpm project', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'pnpm-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  const agent = testAgent(plugin, { cwd })
  const fire = (command: string) => agent.fire('pre-tool', { command })
  expect(await fire('npm ci')).toEqual({})

  writeFileSync(join(cwd, 'pnpm-lock.yaml'), '')
  expect(await fire('npm i zod')).toEqual({
    command: 'pnpm install zod',
    context: expect.stringContaining('uses pnpm'),
  })
  expect((await fire('npm run build')).command).toBe('pnpm run build')
  expect(await fire('git commit -m "Drop npm ci"')).toEqual({})
})
