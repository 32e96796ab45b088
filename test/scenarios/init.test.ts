import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { copyOfBuild, pathsUnder, snapshot } from '../support/files.ts'
import { sandbox } from '../support/index.ts'
import { eventually, listening } from '../support/processes.ts'
import { DENIED, guarded, HOSTS, NO_DEPLOYS, Session, wired } from '../support/session.ts'

const SETTINGS = '.claude/settings.json'

test('a dry run shows the agents that were found and changes nothing', async () => {
  const box = sandbox()
  box.write(SETTINGS, '{}')
  const before = snapshot(box.home)
  const { stdout } = await box.belay(['init', '--dry-run'], { env: { PATH: '' } })
  expect(stdout).toMatch(/Claude Code +\w+ +~\/.claude\/settings.json/)
  expect(stdout).not.toContain('Codex')
  expect(snapshot(box.home)).toEqual(before)
  expect(existsSync(box.belayHome)).toBe(false)
})

test.each([
  [['--host', 'codex'], 'Add --yes'],
  [['--yes', '--host', 'codx'], 'codex'],
])('with no terminal, init %j changes nothing and says what to do', async (args, remedy) => {
  const box = sandbox()
  const result = await box.belay(['init', ...args])
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(remedy) })
  expect(readdirSync(box.home)).toEqual(['project'])
})

const hasScript = String(spawnSync('script', ['--version']).stdout).includes('util-linux')

describe.skipIf(!hasScript)('at a terminal (needs script from util-linux)', () => {
  async function answer(box, keys) {
    const env = { ...box.env, NODE: process.execPath, CLI: box.cli, TERM: 'xterm' }
    const init = 'stty cols 100 rows 30; "$NODE" "$CLI" init --host codex'
    const terminal = spawn('script', ['-qec', init, '/dev/null'], { env })
    let screen = ''
    terminal.stdout.on('data', (text) => {
      screen += text
    })
    await eventually(() => expect(screen).toContain('Go ahead?'))
    terminal.stdin.write(keys)
    await once(terminal, 'close')
    return screen
  }

  test.each([
    [0, true, true],
    [1, false, true],
    [2, true, false],
    [3, false, false],
  ])('choice %i settles capture as %s and approval as %s', async (choice, capture, approves) => {
    const box = sandbox()
    const keys = `${'\x1b[B'.repeat(choice)}\r`
    expect(await answer(box, keys)).toContain('Belay is set up')
    expect(box.read('.belay/config.toml')).toContain(`capture = ${capture}`)
    expect(box.read('.codex/config.toml').includes('approval_mode')).toBe(approves)
  })

  test.each([
    ['No', '\x1b[A\r'],
    ['Ctrl-C', '\x03'],
  ])('%s changes nothing', async (_, keys) => {
    const box = sandbox()
    expect(await answer(box, keys)).toContain('Nothing was changed')
    expect(readdirSync(box.home)).toEqual(['project'])
  })
})

test('a refusal of capture outlasts a later init --yes', async () => {
  const box = sandbox()
  await box.belay(['init', '--yes', '--no-capture'])
  await box.init(...HOSTS)
  await new Session(box).learn()
  expect(await new Session(box, 'codex').recall()).toBe('')
})

test("the hosts' own folder variables are honoured, and uninstall needs none", async () => {
  const box = sandbox()
  const env = { CLAUDE_CONFIG_DIR: join(box.home, 'a'), CODEX_HOME: join(box.home, 'b') }
  for (const folder of Object.values(env)) mkdirSync(folder)
  await box.belay(['init', '--yes'], { env })
  expect(readdirSync(box.home).sort()).toEqual(['.belay', 'a', 'b', 'project'])
  expect(box.read('a/settings.json')).toContain('claude-code PreToolUse')
  expect(box.read('b/hooks.json')).toContain('codex PreToolUse')
  await box.belay(['uninstall'])
  expect(Object.values(env).flatMap(pathsUnder)).toEqual([])
})

test("Codex's trust is explained and never written", async () => {
  const box = sandbox()
  box.write('.codex/config.toml', 'model = "x"\n')
  expect((await box.belay(['init', '--yes'])).stdout).toContain('until you trust them')
  expect(box.read('.codex/config.toml')).not.toMatch(/trust|hooks/)
  expect(box.read('.codex/hooks.json')).not.toContain('trust')
})

test('an upgrade from another folder leaves the entries as they were', async () => {
  const box = await guarded()
  const entries = () => [box.read(SETTINGS), box.read('.codex/hooks.json')]
  const before = entries()
  const next = join(copyOfBuild(), 'belay.cjs')
  await box.run([process.execPath, next, 'init', '--yes'])
  expect(entries()).toEqual(before)
  expect(box.read('.belay/bin/belay-launch.sh')).toContain(next)
  expect(await new Session(box).shell('./deploy')).toEqual(DENIED)
  await listening(box)
})

test('foreign hooks keep their place on every event', async () => {
  const events = Object.keys(JSON.parse((await wired()).read(SETTINGS)).hooks)
  const foreign = ['first', 'second'].map((command) => ({ hooks: [{ type: 'command', command }] }))
  const box = sandbox()
  box.write(
    SETTINGS,
    JSON.stringify({ hooks: Object.fromEntries(events.map((name) => [name, foreign])) }),
  )
  await box.init('claude-code')
  const { hooks } = JSON.parse(box.read(SETTINGS))
  for (const name of events) expect(hooks[name]).toEqual([...foreign, expect.anything()])
})

test('settings that do not parse are named with their line, and nothing changes', async () => {
  const box = sandbox()
  box.write(SETTINGS, '{\n  "model" "x"\n}\n')
  const before = snapshot(box.home)
  const result = await box.belay(['init', '--yes', '--host', 'claude-code'])
  expect(result).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/settings.json, line 2/),
  })
  expect(snapshot(box.home)).toEqual(before)
})

test.each([
  ['does not parse', '{ "model" "x" }', 0o600],
  ['is read-only', '{}', 0o400],
])('a host whose file %s is left out, and the others are wired', async (_, content, mode) => {
  const box = sandbox()
  chmodSync(box.write(SETTINGS, content), mode)
  const result = await box.belay(['init', '--yes', '--host', 'claude-code', '--host', 'codex'])
  expect(result).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Claude Code cannot be wired.*settings.json/),
  })
  expect(box.read(SETTINGS)).toBe(content)
  expect(existsSync(join(box.home, '.claude.json'))).toBe(false)
  expect(box.read('.codex/hooks.json')).toContain('codex PreToolUse')
  expect(Object.keys(JSON.parse(box.read('.belay/installation.json')).wires)).toEqual(['codex'])
})

test('trailing commas are kept, and named only where the host rejects them', async () => {
  const box = sandbox()
  const files = [SETTINGS, '.config/opencode/opencode.json']
  const content = '{\n  "note": ",}",\n  "list": [1, ],\n}\n'
  for (const file of files) box.write(file, content)
  const { stdout, exitCode } = await box.belay(['init', '--yes'])
  expect(exitCode).toBe(0)
  for (const file of files) expect(box.read(file)).toContain('belay-launch')
  expect(stdout.match(/.* ignores all of .*/g)).toEqual([
    expect.stringMatching(/Claude Code .* the trailing comma on line 3/),
  ])
  await box.belay(['uninstall'])
  expect(files.map((file) => box.read(file))).toEqual([content, content])
})

test('no entry has a matcher, so a tool that a host gains later fires events too', async () => {
  const box = sandbox()
  await box.init('claude-code', 'codex', 'gemini-cli', 'copilot', 'cursor')
  const wires = box.read('.belay/installation.json')
  expect(wires).toContain('claude-code PreToolUse')
  expect(wires).not.toContain('matcher')
})

test('a linked settings file keeps its link and mode', async () => {
  const box = sandbox()
  const target = box.write('dotfiles/claude.json', '{}\n')
  chmodSync(target, 0o640)
  mkdirSync(join(box.home, '.claude'))
  symlinkSync(target, join(box.home, SETTINGS))
  await box.init('claude-code')
  expect(lstatSync(join(box.home, SETTINGS)).isSymbolicLink()).toBe(true)
  expect(statSync(target).mode & 0o777).toBe(0o640)
  expect(box.read(target)).toContain('PreToolUse')
})

test("every file in Belay's home is the user's alone, whatever the umask", async () => {
  const box = sandbox()
  const through = ['sh', '-c', 'umask 0; exec "$@"', 'sh']
  await box.run([...through, process.execPath, box.cli, 'init', '--yes', '--host', 'codex'])
  const own = box.hook('rules', NO_DEPLOYS)
  await new Session(box, 'codex', { through, env: { BELAY_DEBUG: '1' } }).learn()
  await box.run([...through, process.execPath, box.cli, 'off', 'rules'])
  await listening(box)
  const paths = [box.belayHome, ...pathsUnder(box.belayHome)]
  expect(paths.filter((path) => lstatSync(path).mode & 0o077 && path !== own)).toEqual([])
})

test('comments are kept, and the user learns that the host ignores such a file', async () => {
  const box = sandbox()
  box.write(SETTINGS, '{\n  // mine\n  "model": "opus"\n}\n')
  const { stdout } = await box.belay(['init', '--yes'])
  expect(box.read(SETTINGS)).toContain('  // mine\n')
  expect(stdout).toContain('because of the comment on line 2')
})
