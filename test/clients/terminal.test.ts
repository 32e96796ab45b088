import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { CLIENT_IDS } from '../rig/index.ts'
import { play, watch, wired } from './play.ts'

// What only a client's own interface does. Each run ends at the first event that is watched.

function playInTerminal(box, id, steps, options) {
  const terminal = [{ waitForFile: join(box.home, 'events') }]
  const session = { terminal, bypassPermissions: false, mayFail: true, timeoutMs: 60_000 }
  return play(box, id, steps, { ...session, ...options })
}

/** What it takes for a client to ask before `touch`. */
const ASKING = {
  'claude-code': { args: ['--permission-mode', 'default'] },
  opencode: { env: { OPENCODE_PERMISSION: '{"bash":{"*":"ask","echo *":"allow"}}' } },
}

/** Codex asks only if its model wants to leave the sandbox. */
const ESCALATED = {
  cmd: 'echo old',
  sandbox_permissions: 'require_escalated',
  justification: 'Why',
}
const CODEX_CALL = { name: 'exec', input: `await tools.exec_command(${JSON.stringify(ESCALATED)})` }

it.each(CLIENT_IDS)('%s says that it waits for leave to run a rewritten command', async (id) => {
  const box = await wired(id)
  box.hook('swap', `{ 'pre-tool': () => ({ command: 'touch rewritten' }) }`)
  const seen = watch(box, ['waiting'])
  const step = id === 'codex' ? { call: CODEX_CALL } : { shell: 'echo old' }
  const { stdout } = await playInTerminal(box, id, [step], ASKING[id])
  expect(seen(), stdout.slice(-3000)).toMatchObject([{ host: id, reason: 'permission' }])
  expect(existsSync(join(box.project, 'rewritten'))).toBe(false)
})

it.each([
  ['claude-code', 429, 'rate-limit'],
  ['copilot', 429, 'rate-limit'],
  // It would retry a 429 for minutes.
  ['opencode', 400, 'other'],
  ['pi', 400, 'other'],
  ['qwen', 400, 'other'],
])('%s reports a turn that fails with status %i', async (id, failWith, reason) => {
  const box = await wired(id)
  const seen = watch(box, ['turn-failed', 'turn-end'])
  const env = { CLAUDE_CODE_MAX_RETRIES: '0' }
  const { stdout } = await playInTerminal(box, id, [], { failWith, env })
  expect(seen()[0], stdout.slice(-3000)).toMatchObject({ name: 'turn-failed', reason })
})

it('qwen says that it waits for leave to run a command', async () => {
  const box = await wired('qwen')
  const seen = watch(box, ['waiting'])
  const { stdout } = await playInTerminal(box, 'qwen', [{ shell: 'touch ran' }])
  expect(seen(), stdout.slice(-3000)).toMatchObject([{ reason: 'permission' }])
})

it.each(['claude-code', 'pi'])(
  "%s says that it waits for the answer to a hook's question",
  async (id) => {
    const box = await wired(id)
    box.hook('unsure', `{ 'pre-tool': () => ({ decision: 'ask', reason: 'Is it wanted?' }) }`)
    const seen = watch(box, ['waiting'])
    await playInTerminal(box, id, [{ shell: 'echo old' }], ASKING[id])
    expect(seen()).toMatchObject([{ reason: 'permission' }])
  },
)
