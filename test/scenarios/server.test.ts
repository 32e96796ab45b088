import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { copyOfBuild } from '../support/files.ts'
import { eventually, family, gone, listening, servers, startServer } from '../support/processes.ts'
import { DENIED, guarded, ONE_SHOT, Session, wired } from '../support/session.ts'

/** A server with a hook process, which has started a program that would run for minutes. */
async function busyServer(options) {
  const box = await guarded(options)
  box.hook(
    'parent',
    "{ 'pre-tool'() { globalThis.child ??= spawn('sleep', ['300']) } }",
    "import { spawn } from 'node:child_process'",
  )
  const pid = await startServer(box)
  const agent = new Session(box)
  await agent.shell('ls')
  const pids = family(pid)
  expect(pids.length).toBeGreaterThan(2)
  return { box, agent, pid, pids }
}

test('status and stop say what they find, and stop leaves no children', async () => {
  const { box, pid, pids } = await busyServer()
  expect((await box.belay(['server', 'status'])).stdout).toContain(`running, with pid ${pid}`)
  expect((await box.belay(['server', 'stop'])).stdout).toBe('The server has stopped.\n')
  await gone(...pids)
  expect((await box.belay(['server', 'status'])).stdout).toContain('not running')
  expect((await box.belay(['server', 'stop'])).stdout).toBe('The server was not running.\n')
})

test('a killed server leaves only a stale socket, which changes no verdict', async () => {
  const { box, agent, pid, pids } = await busyServer()
  process.kill(pid, 'SIGKILL')
  await gone(...pids)
  expect(existsSync(join(box.belayHome, 'run/server.sock'))).toBe(true)
  expect(await agent.shell('./deploy')).toEqual(DENIED)
  expect(await listening(box)).not.toBe(pid)
})

test('a hung server changes no verdict and is replaced', async () => {
  const { box, agent, pid, pids } = await busyServer({ homeName: "Jo O'Doe (é)" })
  process.kill(pid, 'SIGSTOP')
  expect(await agent.shell(`./deploy ${'x'.repeat(1_000_000)}`)).toEqual(DENIED)
  await gone(...pids)
  await listening(box)
})

test.runIf(process.platform === 'linux')(
  'a hung server is stopped, even with no programs on PATH',
  async () => {
    const { box, pid, pids } = await busyServer()
    process.kill(pid, 'SIGSTOP')
    await box.belay(['server', 'stop'], { env: { PATH: '/nowhere' } })
    await gone(...pids)
  },
)

test('after 200 events it leaves when idle, with its children', async () => {
  const { agent, pids } = await busyServer({ config: '[server]\nidle_minutes = 0.05\n' })
  for (let sent = 0; sent < 200; sent++) expect(await agent.shell('ls')).toEqual({})
  await gone(...pids)
  await eventually(() => expect(servers(agent.box)).toEqual([]))
})

test('it makes way for an upgrade, with its children', async () => {
  const { box, agent, pids } = await busyServer({ dist: copyOfBuild() })
  appendFileSync(box.cli, '// The next version.\n')
  expect(await agent.shell('./deploy')).toEqual(DENIED)
  await gone(...pids)
  await listening(box)
})

test('it leaves when it is disabled', async () => {
  const { box, agent, pids } = await busyServer()
  box.write('.belay/config.toml', ONE_SHOT.config)
  expect(await agent.shell('./deploy')).toEqual(DENIED)
  await gone(...pids)
  expect(servers(box)).toEqual([])
})

test('it leaves when its home is deleted', async () => {
  const { box, pids } = await busyServer()
  rmSync(box.belayHome, { recursive: true })
  await gone(...pids)
})

test('a hook in a loop does not outlive a killed one-shot entry', async () => {
  const box = await wired(ONE_SHOT)
  box.hook(
    'loop',
    `{ 'pre-tool'() {
    writeFileSync('pids', JSON.stringify([process.ppid, process.pid]))
    for (;;);
  } }`,
    "import { writeFileSync } from 'node:fs'",
  )
  const answer = new Session(box).shell('ls')
  const [entry, hook] = await eventually(() => JSON.parse(box.read('project/pids')))
  process.kill(entry, 'SIGKILL')
  await gone(hook)
  expect((await answer).reason).toContain('Belay cannot run')
})

test("hooks run in the event's folder and see none of the host's variables", async () => {
  const box = await wired()
  box.hook('look', "{ 'pre-tool': () => ({ message: process.cwd() + ' ' + process.env.API_KEY }) }")
  const agent = new Session(box, 'codex', { env: { API_KEY: 'dummy' } })
  const seen = { message: `Belay look: ${box.project} undefined` }
  expect(await agent.shell('ls')).toEqual(seen)
  await listening(box)
  expect(await agent.shell('ls')).toEqual(seen)
})
