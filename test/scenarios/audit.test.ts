import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { guarded, Session, WARM_AND_ONE_SHOT } from '../support/session.ts'

const ran = (session, command) => session.payload('PostToolUse-shell', { tool_input: { command } })

async function trail(box, ...options) {
  return JSON.parse((await box.belay(['log', '--json', '--limit', '500', ...options])).stdout)
}

test.each(WARM_AND_ONE_SHOT)('%s, 50 parallel calls give 50 entries', async (_, setUp) => {
  const box = await setUp()
  const session = new Session(box)
  const payloads = Array.from({ length: 50 }, () => ran(session, 'make'))
  await Promise.all([...payloads, payloads[0]].map((payload) => session.send(payload)))
  expect(await trail(box)).toHaveLength(50)
  expect(await box.belay(['log', 'verify'])).toMatchObject({ exitCode: 0 })
})

test('it records lookups, actions, denials and failures, and no prompt, memory or secret', async () => {
  const box = await guarded()
  await new Session(box, 'codex').learn()
  box.hook('flaky', `{ prompt: ({ prompt }) => { throw new Error(prompt) } }`)
  const session = new Session(box)
  await session.recall()
  await session.send(session.payload('PostToolUse-read'))
  await session.send(ran(session, `DB_PASSWORD=${'hunter2!'.repeat(2)} make`))
  await session.send(ran(session, 'belay memory add "Redis is flaky"'))
  await session.shell('deploy')

  const entries = await trail(box)
  expect(entries).toMatchObject([
    {
      type: 'LOOKED',
      by: 'memory',
      memories: [expect.any(String)],
      host: 'claude-code',
      session: session.id,
    },
    { type: 'FAILED', by: 'flaky', status: 'threw' },
    { type: 'LOOKED', paths: [`${box.project}/a.txt`] },
    { type: 'ACTION', command: 'DB_PASSWORD=[redacted] make' },
    { type: 'ACTION' },
    { type: 'DENIED', by: 'rules', command: 'deploy', reason: 'CI deploys.' },
  ])
  expect(JSON.stringify(entries)).not.toMatch(/Redis|hunter2/)
  expect(await trail(box, '--type', 'denied', '--since', '1h')).toHaveLength(1)
  expect(await trail(box, '--grep', 'make', '--session', session.id)).toHaveLength(1)
  expect(await trail(box, '--host', 'codex')).toEqual([])
  const exported = (await box.belay(['log', '--jsonl'])).stdout.trim().split('\n')
  expect(exported.map((line) => JSON.parse(line))).toEqual(entries)
})

test('a project that is switched off leaves no entry, and others are not shown', async () => {
  const box = await guarded()
  const other = new Session(box, 'codex', { cwd: box.repository('other') })
  await box.belay(['off', '--project'])
  for (const session of [new Session(box), other]) await session.send(ran(session, 'make'))
  expect(await trail(box)).toEqual([])
  expect(await trail(box, '--all')).toMatchObject([{ host: 'codex' }])
})

test('it can be followed', async () => {
  const box = await guarded()
  const session = new Session(box)
  await session.send(ran(session, 'make first'))
  const follower = spawn(process.execPath, [box.cli, 'log', '--follow'], {
    cwd: box.project,
    env: box.env,
  })
  onTestFinished(() => follower.kill())
  expect(String(await once(follower.stdout, 'data'))).toContain('make first')
  const next = once(follower.stdout, 'data')
  await session.send(ran(session, 'make second'))
  expect(String(await next)).toMatch(/^[^\n]*ACTION.*make second\n$/)
})
