import { expect, test } from 'vitest'
import { isInstalled } from '../rig/index.ts'
import { startServer } from '../support/processes.ts'
import { play, wired } from './play.ts'

const TASK = 'Move the ledger tables to the new schema.'

test.runIf(['claude-code', 'codex'].every(isInstalled))(
  'Claude Code meets a rate limit in mid-task, and Codex carries on',
  async () => {
    const box = await wired('claude-code', 'codex')
    await startServer(box)
    const missing = { shell: 'no-such-runner sh db/check.sh' }
    const steps = [
      { write: { path: 'db/check.sh', content: 'true\n' } },
      { shell: 'echo "-- accounts" > db/accounts.sql' },
      missing,
      { shell: 'sh db/check.sh' },
      { shell: 'sh db/entries.sh' },
      { httpError: 429 },
    ]
    const env = { CLAUDE_CODE_MAX_RETRIES: '0' }
    const claude = await play(box, 'claude-code', steps, { prompt: TASK, env, mayFail: true })
    expect(claude).toMatchObject({ exitCode: 1, unplayed: [] })

    const { modelText } = await play(box, 'codex', [missing], { prompt: 'continue' })
    // Headless, Claude Code may exit before its hook has reported the reason.
    expect(modelText).toContain('Another session (Claude Code) was cut off')
    expect(modelText).toContain(`Task: ${TASK}`)
    expect(modelText).toContain('Files changed: db/check.sh, db/accounts.sql')
    expect(modelText).toContain('Last failing command: sh db/entries.sh')
    expect(modelText).toContain('`sh db/check.sh` got past it.')

    const next = await play(box, 'codex', [], { prompt: 'What is the time?' })
    expect(next.modelText).not.toContain('Another session')
  },
)

test.runIf(isInstalled('codex'))('Codex meets a rate limit, and tells no hook', async () => {
  const box = await wired('codex')
  const steps = [{ shell: 'touch ledger.sql' }, { httpError: 429 }]
  const terminal = [{ waitFor: '429' }]
  await play(box, 'codex', steps, { prompt: TASK, terminal, mayFail: true })
  const { stdout } = await box.belay(['handoff'])
  expect(stdout).toContain('Another session (Codex) was cut off by a rate limit')
})
