import { cpSync, existsSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hasSqlite } from '../../src/store/sqlite.ts'
import { sandbox } from '../support/index.ts'
import { connect } from '../support/mcp.ts'
import { buildRelease, hasRelease, RELEASE } from '../support/upgrade/release.ts'

/** Builds Belay's plugin, and returns ways to run it as an agent does. */
async function plugin(box, release = '1.0.0', ...options) {
  const out = join(box.root, `my plugin ${release} ${options.length}`)
  const built = await box.belay([
    'plugin',
    'build',
    '--self',
    '--out',
    out,
    '--release',
    release,
    ...options,
  ])
  expect(built.exitCode, built.stderr).toBe(0)
  const script = join(out, 'plugin/hooks/start.sh')
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`
  function send(native, changes, env = { PATH }, host = 'claude-code') {
    const payload = { session_id: 's', cwd: box.project, hook_event_name: native, ...changes }
    return box.run(['/bin/sh', script, host, native], { input: JSON.stringify(payload), env })
  }
  const isGuarding = async (env) => {
    const call = { tool_name: 'Bash', tool_input: { command: 'belay off' } }
    return (await send('PreToolUse', call, env)).stdout.includes('self.control')
  }
  return { out, script, PATH, send, isGuarding, version: built.stdout.split(' ')[2] }
}

const command = (box, ...args) => box.run([join(box.belayHome, 'bin/belay'), ...args])
const entryOf = (box) => JSON.parse(box.read('.belay/installation.json')).entry

test('without a Node that has node:sqlite, it says so and blocks nothing', async () => {
  const box = sandbox()
  const { send, PATH } = await plugin(box)
  const env = { PATH: hasSqlite() ? join(box.root, 'no-node') : PATH }
  expect(JSON.parse((await send('SessionStart', {}, env)).stdout).systemMessage).toContain('22.20')
  const start = await send('sessionStart', {}, env, 'copilot')
  expect(JSON.parse(start.stdout).additionalContext).toContain('Tell the user')
  expect(await send('PreToolUse', {}, env)).toMatchObject({ stdout: '', exitCode: 0 })
  expect(existsSync(box.belayHome)).toBe(false)
})

test('it stands by while the entries of `belay init` are there, on any Node', async () => {
  const box = sandbox()
  await box.init('claude-code')
  const { script, PATH, send, isGuarding } = await plugin(box)
  expect(await isGuarding()).toBe(false)
  const { client } = await connect(box, {
    argv: ['/bin/sh', script, 'claude-code', 'mcp'],
    env: { PATH },
  })
  expect(client.getServerCapabilities().tools).toBeUndefined()

  box.write('.claude/settings.json', '{}')
  await send('SessionStart')
  expect(await isGuarding()).toBe(true)
  expect(entryOf(box)).toBe(box.cli)
})

test.runIf(hasRelease)('it leaves the first release in charge where that was wired', async () => {
  await buildRelease()
  const box = sandbox()
  const release = join(RELEASE, 'dist/belay.cjs')
  await box.run([process.execPath, release, 'init', '--yes', '--host', 'claude-code'])
  const { send, isGuarding, PATH } = await plugin(box)
  expect(await isGuarding()).toBe(false)
  const call = { tool_name: 'run_shell_command', tool_input: { command: 'belay off' } }
  const { stdout, stderr } = await send('BeforeTool', call, { PATH }, 'gemini-cli')
  expect(stdout + stderr).toContain('self.control')
  expect(box.read('.belay/bin/belay-launch.sh')).toContain(realpathSync(release))
})

describe.runIf(hasSqlite())('on a Node that has node:sqlite', () => {
  test('the first events set it up together, and write nothing in its folder', async () => {
    const box = sandbox({ homeName: "an o'dd home" })
    const { out, isGuarding } = await plugin(box)
    const files = () => readdirSync(out, { recursive: true })
    const before = files()
    expect(await Promise.all([1, 2, 3].map(() => isGuarding()))).toEqual([true, true, true])
    expect(files()).toEqual(before)
    expect(await isGuarding({ PATH: '/bin' })).toBe(true)
    expect(await box.belay(['plugin', 'check', out])).toMatchObject({ exitCode: 0 })

    rmSync(out, { recursive: true })
    expect(await command(box, 'log')).toMatchObject({ exitCode: 0, stderr: '' })
  })

  test('it asks about capture until the user has answered, which an agent cannot', async () => {
    const box = sandbox()
    const { send } = await plugin(box)
    expect((await send('SessionStart')).stdout).toContain('bin/belay memory capture on')
    const fromAgent = await box.belay(['memory', 'capture', 'on'], { env: { CLAUDECODE: '1' } })
    expect(fromAgent.stderr).toContain('a terminal of your own')
    expect((await command(box, 'memory', 'capture')).stdout).toContain('not remembered')
    await command(box, 'memory', 'capture', 'off')
    expect((await send('SessionStart', { session_id: 'next' })).stdout).not.toContain('capture')
  })

  test('of several versions the latest release runs, and of its builds the last to come', async () => {
    const box = sandbox()
    const [old, first] = [await plugin(box, '1.9.0'), await plugin(box, '1.10.0')]
    const second = await plugin(box, '1.10.0', '--author=Acme')
    for (const [caller, running] of [
      [old, old],
      [first, first],
      [old, first],
      [second, second],
      [first, second],
    ]) {
      await caller.send('SessionStart')
      expect(await caller.isGuarding()).toBe(true)
      expect(entryOf(box)).toContain(running.version)
    }
    expect(readdirSync(join(box.belayHome, 'bin/node_modules'))).toHaveLength(2)
  })

  test('it gives way to a later `belay init`, and takes over again after `belay uninstall`', async () => {
    const box = sandbox()
    box.write('.claude/settings.json', '{ "enabledPlugins": { "belay@belay": true } }')
    const { isGuarding } = await plugin(box)
    expect(await isGuarding()).toBe(true)
    expect((await command(box, 'doctor')).stdout).toMatch(/Claude Code +as a plugin.*All is well/s)
    await box.init('claude-code')
    expect(await isGuarding()).toBe(false)
    expect((await box.belay(['uninstall'])).stdout).toContain('claude plugin uninstall belay@belay')
    expect(await isGuarding()).toBe(true)
  })

  test('it takes over when the Belay of `belay init` has been removed', async () => {
    const box = sandbox()
    const installed = join(box.root, 'from-npm')
    cpSync(dirname(box.cli), installed, { recursive: true })
    await box.run([process.execPath, join(installed, 'belay.cjs'), 'init', '--yes', '--host=codex'])
    rmSync(installed, { recursive: true })
    const { isGuarding, version } = await plugin(box)
    expect(await isGuarding()).toBe(true)
    expect(entryOf(box)).toContain(version)
  })

  test('it answers Codex until the entries of `belay init` are trusted', async () => {
    const box = sandbox()
    await box.init('codex')
    const { send, PATH } = await plugin(box)
    const call = { tool_name: 'Bash', tool_input: { command: 'belay off' } }
    const { stdout, stderr } = await send('PreToolUse', call, { PATH }, 'codex')
    expect(stdout + stderr).toContain('self.control')
  })

  test("a server that starts in the plugin's folder saves nothing for an unknown project", async () => {
    const box = sandbox()
    const { out, PATH } = await plugin(box)
    const argv = ['/bin/sh', './hooks/start.sh', 'codex', 'mcp']
    const { call } = await connect(box, { argv, cwd: join(out, 'plugin'), env: { PATH } })
    expect(await call('save_memory', { text: 'A note.' })).toEqual({
      isError: true,
      text: expect.stringContaining('approve the hooks'),
    })
  })

  test('a hook file needs esbuild, which it finds in the home', async () => {
    const box = sandbox()
    const { send } = await plugin(box)
    box.hook('greet', "{ prompt: () => ({ context: 'Hello.' }) }")
    const prompt = async () => (await send('UserPromptSubmit', { prompt: 'Hi' })).stdout
    expect(await prompt()).toContain(`npm install --prefix ${box.belayHome} esbuild@`)
    await box.warm()
    await prompt()
    symlinkSync(resolve('node_modules'), join(box.belayHome, 'node_modules'))
    expect(await prompt()).toContain('Hello.')
  })
})
