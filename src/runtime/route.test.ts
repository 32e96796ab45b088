import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { homeAt } from '../system/home.ts'
import { route } from './route.ts'

const RECORDED = join(import.meta.dirname, '../../test/fixtures/payloads')

it.each(['claude-code', 'codex', 'gemini-cli', 'opencode'])(
  'leaves %s its own payloads',
  (host) => {
    const home = homeAt(scratch())
    const env = { CURSOR_VERSION: '3.7.21', GROK_HOOK_EVENT: 'stop', COPILOT_CLI: '1' }
    for (const file of readdirSync(join(RECORDED, host))) {
      const payload = readFileSync(join(RECORDED, host, file))
      const request = { id: file, host, native: 'any', env, payload }
      expect(route(home, request)?.request, file).toBe(request)
    }
  },
)
