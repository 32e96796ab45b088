import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { copyOfBuild, snapshot } from '../support/files.ts'
import { sandbox } from '../support/index.ts'
import { listening, startServer } from '../support/processes.ts'
import { DENIED, guarded, HOSTS, NO_DEPLOYS, ONE_SHOT, Session, wired } from '../support/session.ts'

const STRICT = "{ 'pre-tool': { onFailure: 'refuse', run() {} } }"
const CANNOT_RUN = { message: expect.stringContaining('Belay cannot run') }

/** The first event runs one-shot and starts the server, which answers the second. */
async function expectDenials(agent) {
  expect(await agent.shell('./deploy')).toEqual(DENIED)
  await listening(agent.box)
  expect(await agent.shell('./deploy')).toEqual(DENIED)
  expect(await agent.shell('cd ..; ls')).toEqual({})
}

test('the entry needs no PATH, no HOME and no npx', async () => {
  const box = await guarded()
  expect(box.read('.claude/settings.json') + box.read('.codex/hooks.json')).not.toContain('npx')
  await expectDenials(new Session(box, 'codex', { through: ['env', '-i', 'PATH=/nowhere'] }))
})

test('variables meant for other programs do not reach Node or Perl', async () => {
  const env = {
    NODE_OPTIONS: '--require /nowhere',
    PERL5OPT: '-MNowhere',
    PERLIO: ':utf8',
    LC_ALL: 'xx_XX',
  }
  await expectDenials(new Session(await guarded(), 'codex', { env }))
})

test.each(HOSTS)('%s works under a long path with spaces and quotes', async (host) => {
  const name = `Jo O'Doe (é) $x "q" @HOME@ ${'long'.repeat(25)}`
  const box = await guarded({ homeName: name, dist: copyOfBuild(name) })
  await expectDenials(new Session(box, host))
})

test.each([
  ['a subfolder', 'mkdir -p sub && cd sub'],
  ['the root', 'cd /'],
  ['a deleted folder', 'mkdir gone && cd gone && rmdir ../gone'],
])('the entry works from %s', async (_, move) => {
  const box = await guarded()
  const through = ['sh', '-c', `${move} && exec "$@"`, 'sh']
  await expectDenials(new Session(box, 'claude-code', { through, cwd: join(box.project, 'gone') }))
})

test('another Node takes over when the one that ran init is removed', async () => {
  const box = sandbox()
  const [removed, other] = ['old/node', 'new/node'].map((path) => join(box.home, path))
  for (const node of [removed, other]) mkdirSync(dirname(node))
  // A Node that is linked to libraries beside it cannot be copied, so it is given a second name.
  writeFileSync(removed, `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 })
  const rename = box.write('rename.cjs', `process.execPath = ${JSON.stringify(removed)}`)
  symlinkSync(process.execPath, other)
  await box.run([process.execPath, '-r', rename, box.cli, 'init', '--yes', '--host', 'codex'])
  expect(Object.values(snapshot(box.belayHome)).join()).toContain(removed)
  box.hook('rules', NO_DEPLOYS)
  rmSync(removed)
  await expectDenials(new Session(box, 'codex', { env: { PATH: dirname(other) } }))
})

test('with the package deleted midway, nothing is blocked and the user is warned once', async () => {
  const dist = copyOfBuild()
  const box = await wired({ dist })
  box.hook('strict', STRICT)
  await startServer(box)
  const agent = new Session(box)
  expect(await agent.shell('ls')).toEqual({})
  rmSync(dist, { recursive: true })
  expect(await agent.shell('ls')).toEqual(CANNOT_RUN)
  expect(await agent.shell('ls')).toEqual({})
})

test('a damaged package refuses only what a refusing hook covers', async () => {
  const box = await wired({ ...ONE_SHOT, dist: copyOfBuild() })
  box.hook('strict', STRICT)
  const agent = new Session(box, 'codex')
  expect(await agent.shell('ls')).toEqual({})
  box.write(box.cli, 'not (javascript')
  expect(await agent.shell('ls')).toMatchObject({ decision: 'deny' })
  expect(await agent.prompt('Hi')).toEqual(CANNOT_RUN)
})

test.each([
  ['on', { decision: 'deny', reason: expect.stringContaining('guard must check this first') }],
  ['off', CANNOT_RUN],
])('a damaged package refuses a call only if the guard is on: %s', async (state, answer) => {
  const box = await wired({ ...ONE_SHOT, dist: copyOfBuild() })
  await box.belay([state, 'guard'])
  box.write(box.cli, 'not (javascript')
  expect(await new Session(box, 'codex').shell('git reset --hard')).toEqual(answer)
})

test('with the home deleted, the entry is silent', async () => {
  const box = await guarded(ONE_SHOT)
  const entry = box.registered('codex', 'PreToolUse')
  rmSync(box.belayHome, { recursive: true })
  expect(await box.run(['sh', '-c', entry])).toEqual({ stdout: '', stderr: '', exitCode: 0 })
})
