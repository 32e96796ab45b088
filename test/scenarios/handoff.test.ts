import { chmodSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { Session, told, wired } from '../support/session.ts'
import { Worker } from '../support/work.ts'

const TASK = 'Move the ledger tables to the new schema'

async function working(box) {
  const session = new Session(box)
  await session.prompt(TASK)
  await session.result('Edit', { file_path: join(box.project, 'db/ledger.sql') })
  return session
}

test('`belay handoff` prints the work, or starts an agent with it', async () => {
  const box = await wired()
  expect((await box.belay(['handoff'])).stderr).toContain('nothing to hand over')
  const first = await working(box)
  await new Session(box, 'codex').learn()

  expect((await box.belay(['handoff'])).stdout).toMatch(
    /\(Codex\) finished.*Last reply: checkout_test raced/s,
  )
  const chosen = ['--session', first.id.slice(0, 8)]
  expect((await box.belay(['handoff', ...chosen])).stdout).toContain(
    `Task: ${TASK}\nFiles changed: db/ledger.sql`,
  )
  expect((await box.belay(['handoff', '--session', 'nope'])).stderr).toContain('No session')
  expect((await box.belay(['handoff', 'codx'])).stderr).toContain('codex')
  expect((await box.belay(['handoff', 'codex'])).stderr).toContain('codex is not on PATH')

  const program = box.write('bin/codex', '#!/bin/sh\necho "$# $1 $2"; exit 3')
  chmodSync(program, 0o755)
  const started = await box.belay(['handoff', 'codex', ...chosen], {
    env: { PATH: `${dirname(program)}:/usr/bin:/bin` },
  })
  expect(started).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/^2 -- <belay.*ledger tables/s),
  })
  expect((await new Session(box, 'codex').start()).context).not.toContain(TASK)
})

test('work that a session was resumed for in another project is handed over only there', async () => {
  const box = await wired()
  const session = new Session(box)
  await session.learn()
  session.cwd = box.repository('another')
  await session.prompt(TASK)

  expect((await box.belay(['handoff'])).stdout).not.toContain(TASK)
  const { stdout } = await box.belay(['handoff'], { cwd: session.cwd })
  expect(stdout).toContain(TASK)
  expect(stdout).not.toContain('checkout_test')
})

test('after the folder is renamed, its files are named once and where they are now', async () => {
  const box = await wired()
  await working(box)
  const cwd = join(box.home, 'renamed')
  renameSync(box.project, cwd)
  const files = 'Files changed: db/ledger.sql\n'
  expect((await box.belay(['handoff'], { cwd })).stdout).toContain(files)
  const next = new Session(box, 'codex', { cwd })
  const answer = await box.send('codex', 'SessionStart', next.payload('SessionStart-startup'), {
    cwd,
  })
  expect(told(answer).context).toContain(files)
})

const codexRow = (payload) => `${JSON.stringify({ type: 'event_msg', payload })}\n`
const failed = (codex_error_info) =>
  codexRow({ type: 'task_complete', error: { codex_error_info } })
const ASKED = codexRow({ type: 'user_message', message: TASK })

test.each([
  ['was cut off by a rate limit', ASKED + failed('usage_limit_exceeded')],
  ['was cut off in mid-turn', ASKED + failed('context_window_exceeded')],
  ['may still be running', failed('usage_limit_exceeded') + ASKED],
  ['may still be running', `${ASKED}{"half a line`],
])("Codex's transcript tells that it %s", async (words, rows) => {
  const box = await wired()
  const codex = new Session(box, 'codex')
  const transcript_path = box.write('rollout.jsonl', '')
  await codex.send(codex.payload('UserPromptSubmit', { prompt: TASK, transcript_path }))
  await codex.shell('make migrate')
  box.write(transcript_path, rows)
  expect((await box.belay(['handoff'])).stdout).toContain(`(Codex) ${words}`)
  expect((await new Session(box).start()).message).toContain(`(Codex) ${words}`)
})

test('closing an older session does not make it the latest', async () => {
  const box = await wired()
  const older = new Session(box)
  await older.learn()
  await working(box)
  await older.send(older.payload('SessionEnd-other'))
  expect((await box.belay(['handoff'])).stdout).toContain(`Task: ${TASK}`)
})

test('a commit or a new branch is not listed as a changed file', async () => {
  const box = await wired()
  const agent = new Worker(box)
  await agent.prompt(TASK)
  await agent.run('echo x > a.sql && git switch -qc ledger && git add . && git commit -qm Save')
  expect((await box.belay(['handoff'])).stdout).toContain('Files changed: a.sql\n')
})

test('the person sees a hand-off, and can switch it off', async () => {
  const box = await wired()
  await working(box)
  expect((await new Session(box, 'codex').start()).message).toMatch(
    /^Belay handoff: .*Claude Code.*$/,
  )
  for (const name of ['handoff', 'memory']) {
    expect(await new Session(box, 'codex', { env: { BELAY_OFF: name } }).start()).toEqual({})
  }
})

test('known errors are told, listed, forgotten, and erased with the trail', async () => {
  const box = await wired()
  const fail = (session, name) =>
    session.result('Bash', { command: `${name} scripts/seed` }, `sh: 1: ${name}: not found`)
  const first = new Session(box)
  for (const name of ['python', 'pip']) {
    await fail(first, name)
    await first.result('Bash', { command: `${name}3 scripts/seed` })
  }
  expect(await fail(new Session(box), 'python')).toEqual({
    context: expect.stringContaining('python3 scripts/seed'),
    message: expect.stringContaining('belay errors'),
  })
  expect((await box.belay(['errors'])).stdout).toContain('Run instead: pip3 scripts/seed')

  expect((await box.belay(['errors', 'forget', '1', '9'])).stderr).toContain('no known error 9')
  expect((await box.belay(['errors', 'forget', '1'])).stdout).toBe('Forgot 1 known error.\n')
  expect(await fail(new Session(box), 'python')).toEqual({})
  await box.belay(['log', 'erase', '--text', 'pip3'])
  expect((await box.belay(['errors', '--json'])).stdout).toBe('[]\n')
})
