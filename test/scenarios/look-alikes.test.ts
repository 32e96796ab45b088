import { describe, expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { cursorPayload, cursorShell, grokShell } from '../support/look-alikes.ts'
import { startServer } from '../support/processes.ts'
import { ONE_SHOT } from '../support/session.ts'

const SILENCE = { stdout: '', stderr: '', exitCode: 0 }
const ENTRIES = { 'claude-code': 'PreToolUse', cursor: 'preToolUse' }
const NAMES_THE_CALL = `{
  'pre-tool': ({ host, tool }) => ({ decision: 'deny', reason: host + ' ran ' + tool.command }),
}`

const reason = (host) => `Belay stopped this call.\nrules: ${host} ran ls`
const CURSOR = `${reason('cursor')}\n`
const GROK = `${JSON.stringify({ decision: 'deny', reason: reason('grok') })}\n`

async function wiredIn(hosts, mode) {
  const box = sandbox()
  if (mode === 'one-shot') box.write('.belay/config.toml', ONE_SHOT.config)
  await box.init(...hosts)
  box.hook('rules', NAMES_THE_CALL)
  if (mode === 'warm') await startServer(box)
  return box
}

describe.each(['warm', 'one-shot'])('%s', (mode) => {
  test.each([
    ['Cursor', ['claude-code', 'cursor'], cursorShell, CURSOR],
    ['Cursor', ['claude-code'], cursorShell, CURSOR],
    ['Grok', ['claude-code', 'cursor'], grokShell, GROK],
    ['Grok', ['cursor'], grokShell, GROK],
  ])('%s is answered once, as itself, with %j wired', async (_, hosts, shell, denial) => {
    const box = await wiredIn(hosts, mode)
    const payload = shell(box.project, 'ls')
    const replies = await Promise.all(hosts.map((host) => box.send(host, ENTRIES[host], payload)))
    const [answer, ...others] = replies.sort((a, b) => b.exitCode - a.exitCode)
    expect([answer.stdout, answer.exitCode]).toEqual([denial, 2])
    expect(others).toEqual(hosts.slice(1).map(() => SILENCE))
  })
})

test("a call from Cursor is logged once, as Cursor's", async () => {
  const box = await wiredIn(Object.keys(ENTRIES), 'one-shot')
  const payload = cursorShell(box.project, 'ls')
  for (const [host, native] of Object.entries(ENTRIES)) {
    await box.send(host, native, payload, { env: { BELAY_DEBUG: '1' } })
  }
  const lines = box.read('.belay/belay.log').trim().split('\n')
  expect(lines.map((line) => JSON.parse(line).host)).toEqual(['cursor'])
})

test('an event of Cursor that Belay does not register is still understood', async () => {
  const box = await wiredIn(['cursor'], 'one-shot')
  const input = JSON.stringify(
    cursorPayload('beforeShellExecution', box.project, { command: 'ls' }),
  )
  const { stdout } = await box.belay(['hook', 'cursor', 'beforeShellExecution'], { input })
  expect(stdout).toEqual(CURSOR)
})

test('init says how Grok is reached', async () => {
  await expect(sandbox().init('grok')).rejects.toThrow('Wire claude-code or cursor')
})
