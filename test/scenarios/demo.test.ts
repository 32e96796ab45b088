import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { eventually, servers } from '../support/processes.ts'

test('the demo shows what each agent is told, and leaves nothing behind', async () => {
  const box = sandbox()
  const TMPDIR = join(box.root, 'tmp')
  mkdirSync(TMPDIR)
  const env = { TMPDIR, CODEX_HOME: join(box.home, 'codex'), BELAY_HOME: box.belayHome }
  const { stdout, exitCode } = await box.belay(['demo'], { env })
  expect(exitCode).toBe(0)
  expect(stdout).toContain("plan.md reads: A morning's notes")
  expect(stdout).toMatch(/rate limit.*\n +│ Task: Move the ledger tables/)
  expect(stdout.match(/│ .*CI applies Terraform/g)).toHaveLength(2)
  expect(stdout).toMatch(/Codex, in shop, is asked.*\n +It is told:\n( +│.*\n)* +│.*LOCK_TTL/)
  expect(stdout).toMatch(/Codex, in blog, is asked.*\n +It is told nothing/)
  expect(stdout.match(/│ .*house-rules: CI deploys production/g)).toHaveLength(2)
  expect(readdirSync(box.home)).toEqual(['project'])
  expect(readdirSync(TMPDIR)).toEqual([])
  await eventually(() => expect(servers(box)).toEqual([]))
})
