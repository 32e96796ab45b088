import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { copyOfBuild, snapshot } from '../support/files.ts'
import { eventually, gone, listening, servers, startServer } from '../support/processes.ts'
import { DENIED, guarded, ONE_SHOT, Session, wired } from '../support/session.ts'

const hasNamespaces = spawnSync('unshare', ['-rm', 'mount', '--bind', 'src', 'src']).status === 0

/** A hook that says which process started the one that it runs in. */
const NAME_PARENT = "{ 'pre-tool': () => ({ message: String(process.ppid) }) }"

/** Puts back the scripts that version 0.1.0 wrote. */
function installOldScripts(box) {
  const values = {
    HOME: `'${box.belayHome}'`,
    NODE: `'${process.execPath}'`,
    ENTRY: `'${box.cli}'`,
    PERL: '/usr/bin/perl',
    ADDRESS_FAMILY: process.platform === 'linux' ? '\\1\\0' : '\\0\\1',
    VARIABLES: 'BELAY_OFF BELAY_DEBUG CLAUDE_PROJECT_DIR',
  }
  const script = (name) =>
    readFileSync(`test/fixtures/launcher-0.1.0/${name}`, 'utf8').replace(
      /@([A-Z_]+)@/g,
      (_, key) => values[key],
    )
  box.write('.belay/bin/relay.pl', script('relay.pl'))
  box.write('.belay/bin/belay-launch.sh', script('launch.sh'))
}

const scriptsOf = (box) =>
  ['relay.pl', 'belay-launch.sh'].map((name) => box.read(`.belay/bin/${name}`))

describe("the agent's environment", () => {
  test('is neither stored nor logged, warm or one-shot', async () => {
    const box = await guarded()
    const agent = new Session(box, 'codex', { env: { BELAY_DEBUG: '1', PET: 'quokka' } })
    expect(await agent.shell('./deploy')).toEqual(DENIED)
    await listening(box)
    await agent.learn()
    expect(await agent.shell('./deploy')).toEqual(DENIED)
    expect(Object.values(snapshot(box.belayHome)).join()).not.toContain('quokka')
  })

  test.runIf(process.platform === 'linux').each([
    ['the server', 5],
    ['the one-shot entry', 12],
  ])('is taken by %s when it has %i variables of 100 kB', async (answerer, count) => {
    const box = await wired()
    box.hook('parent', NAME_PARENT)
    const pid = await startServer(box)
    const variables = Array.from({ length: count }, (_, index) => [`V${index}`, 'x'.repeat(1e5)])
    const agent = new Session(box, 'codex', { env: Object.fromEntries(variables) })
    const { message } = await agent.shell('ls')
    expect(message).toMatch(/^Belay parent: \d+$/)
    expect(message === `Belay parent: ${pid}`).toBe(answerer === 'the server')
  })
})

describe('the scripts of an earlier version', () => {
  test.each([
    ['a server', () => guarded().then((box) => startServer(box).then(() => box))],
    ['no server', () => guarded(ONE_SHOT)],
  ])('get the right answer and are replaced, with %s', async (_, setUp) => {
    const box = await setUp()
    const current = scriptsOf(box)
    const settings = box.read('.claude/settings.json')
    installOldScripts(box)
    expect(await new Session(box).shell('./deploy')).toEqual(DENIED)
    expect(scriptsOf(box)).toEqual(current)
    expect(box.read('.claude/settings.json')).toBe(settings)
  })

  test('are left alone by a copy of Belay that they do not start', async () => {
    const box = await wired(ONE_SHOT)
    installOldScripts(box)
    const old = scriptsOf(box)
    const other = join(copyOfBuild(), 'belay.cjs')
    await box.run([process.execPath, other, 'hook', 'claude-code', 'Notification'], { input: '{}' })
    expect(scriptsOf(box)).toEqual(old)
  })
})

describe.skipIf(!hasNamespaces)('a container that shares the home (needs unshare)', () => {
  /** Where the host has a clean project, the container has one with uncommitted work. */
  function containerSession(box) {
    const dirty = box.repository('dirty')
    box.write('dirty/work.txt', 'first')
    box.git(dirty, 'add', '.')
    box.git(dirty, 'commit', '--quiet', '--message=Work')
    box.write('dirty/work.txt', 'second')
    const script = `mount --bind ${dirty} ${box.project}; exec "$@"`
    return new Session(box, 'codex', { through: ['unshare', '-rm', 'sh', '-ec', script, 'sh'] })
  }

  test("is judged by its own files, and leaves the host's server alone", async () => {
    const box = await wired()
    const pid = await startServer(box)
    expect(await containerSession(box).shell('git reset --hard')).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('work.txt'),
    })
    expect(await new Session(box, 'codex').shell('git reset --hard')).toEqual({})
    expect(await listening(box)).toBe(pid)
  })

  test("does not kill the host's server even if that hangs", async () => {
    const box = await guarded()
    const pid = await startServer(box)
    process.kill(pid, 'SIGSTOP')
    expect(await containerSession(box).shell('./deploy')).toEqual(DENIED)
    expect(await listening(box)).toBe(pid)
    process.kill(pid, 'SIGCONT')
  })

  test('does not answer for the host, and makes way when it falls idle', async () => {
    const box = await wired({ config: '[server]\nidle_minutes = 0.1\n' })
    await containerSession(box).shell('ls')
    const pid = await listening(box)
    const host = new Session(box, 'codex')
    const verdicts = []
    await eventually(async () => {
      verdicts.push(await host.shell('git reset --hard'))
      expect(servers(box)).not.toContain(pid)
    })
    expect(verdicts.filter(({ decision }) => decision)).toEqual([])
    await gone(pid)
    await host.shell('ls')
    await listening(box)
  })
})
