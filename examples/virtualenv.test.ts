import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { testAgent } from 'belay-hooks/testing'
import { expect, it, onTestFinished } from 'vitest'
import plugin from './virtualenv.ts'

it('names the interpreter only where there is a virtual environment', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'virtualenv-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  const agent = testAgent(plugin, { cwd })
  expect(await agent.fire('session-start')).toEqual({})

  mkdirSync(join(cwd, '.venv'))
  expect((await agent.fire('session-start')).context).toContain(`${cwd}/.venv/bin/python`)
})
