import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { testAgent } from 'belay-hooks/testing'
import { expect, it, onTestFinished, vi } from 'vitest'
import plugin from './notify-when-waiting.ts'

it('says who waits for what, and where', async () => {
  const bin = mkdtempSync(join(tmpdir(), 'notify-'))
  onTestFinished(() => rmSync(bin, { recursive: true }))
  for (const program of ['notify-send', 'osascript']) {
    writeFileSync(join(bin, program), `#!/bin/sh\necho "$@" > '${bin}/shown'`, { mode: 0o755 })
  }
  vi.stubEnv('PATH', bin)
  onTestFinished(() => void vi.unstubAllEnvs())

  const agent = testAgent(plugin, { host: 'codex', cwd: '/code/shop' })
  expect(await agent.fire('waiting', { reason: 'permission' })).toEqual({})
  expect(readFileSync(join(bin, 'shown'), 'utf8')).toContain('codex needs your permission in shop')
})
