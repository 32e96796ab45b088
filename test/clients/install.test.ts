import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { describe, expect, inject, it, vi } from 'vitest'
import { succeeded } from '../support/examples.ts'
import { recorded, sandbox } from '../support/index.ts'
import {
  CHECKOUT,
  copyCheckout,
  installInto,
  npm,
  npmEnvironment,
  WITH_NODE,
} from '../support/npm.ts'
import { gone } from '../support/processes.ts'

/** Fetches a package manager, and returns its command. */
async function fetchManager(box, name, version) {
  await installInto(join(box.root, name), `${name}@${version}`)
  return join(box.root, name, 'node_modules/.bin', name)
}

/** The packed build, as a later version whose code differs. */
async function packUpgrade(box) {
  const folder = join(box.root, 'upgrade')
  cpSync(dirname(inject('dist')), folder, { recursive: true })
  const main = join(folder, 'dist/main.cjs')
  box.write(main, `${box.read(main)}\n// Later`)
  await npm(folder, 'pkg', 'set', 'version=99.0.0')
  await npm(folder, 'pkg', 'delete', 'scripts')
  return join(folder, (await npm(folder, 'pack', '--silent')).trim())
}

async function freshClone(box) {
  const clone = await copyCheckout(box.repository('clone'))
  box.git(clone, 'add', '.')
  box.git(clone, 'commit', '--quiet', '--message=Belay')
  return clone
}

/** Wires an agent, then needs both run-time dependencies: the bundler, and SQLite for state. */
async function expectWorking(box, belay) {
  const init = await box.run([belay, 'init', '--yes', '--host', 'codex'], { env: WITH_NODE })
  expect(init).toMatchObject({ exitCode: 0, stderr: '' })
  await expectAnswers(box)
}

async function expectAnswers(box) {
  const calls = "state.user.update('calls', (calls = 0) => calls + 1)"
  box.hook('count', `{ 'pre-tool': (_, { state }) => ({ context: 'Call ' + ${calls} }) }`)
  const send = () => box.send('codex', 'PreToolUse', recorded(box, 'codex', 'PreToolUse-shell'))
  await send()
  expect(await send()).toEqual({
    exitCode: 0,
    stdout: expect.stringContaining('Call 2'),
    stderr: '',
  })
}

describe('the packed build', () => {
  const project = resolve(inject('dist'), '../../..')

  it('works through its command', async () => {
    await expectWorking(sandbox(), join(project, 'node_modules/.bin/belay'))
  })

  it('has types that accept the examples and reject a wrong answer', async () => {
    const box = sandbox()
    cpSync(join(project, 'node_modules'), join(box.home, 'node_modules'), { recursive: true })
    const example = join(box.home, 'node_modules/belay-hooks/examples/house-rules.ts')
    cpSync(example, join(box.home, 'rules.ts'))
    box.write('package.json', '{ "type": "module" }')
    const right = box.write(
      'right.ts',
      `import { testAgent } from 'belay-hooks/testing'
       import rules from './rules.js'
       await testAgent(rules).fire('pre-tool', { command: 'ls' })`,
    )
    const wrong = box.hook('wrong', `{ 'pre-tool': () => ({ decision: 'allow' }) }`)
    const tsc = [process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc')]
    const check = (file) => box.run([...tsc, '--noEmit', '--strict', '--module', 'nodenext', file])

    expect(await check(right)).toMatchObject({ exitCode: 0, stdout: '' })
    expect((await check(wrong)).stdout).toContain('"allow"')
  })
})

it('outlives the cache that npx ran it from', async () => {
  const box = sandbox()
  const env = await npmEnvironment()
  // Only the downloads are shared with the developer's cache.
  const cache = join(box.root, 'cache')
  mkdirSync(cache)
  symlinkSync(join(env.npm_config_cache, '_cacache'), join(cache, '_cacache'))
  const npx = ['npx', '--yes', '--cache', cache, '--package', inject('tarball'), 'belay']
  succeeded(await box.run([...npx, 'init', '--yes', '--host', 'codex'], { env }), 'npx')
  rmSync(join(cache, '_npx'), { recursive: true })
  await expectAnswers(box)

  const { entry } = JSON.parse(box.read('.belay/installation.json'))
  succeeded(await box.run([process.execPath, entry, 'uninstall']), 'uninstall from the copy')
  expect(existsSync(join(box.belayHome, 'bin'))).toBe(false)
})

it('follows an upgrade by pnpm, with no second init', async () => {
  const box = sandbox()
  const bin = join(box.home, 'pnpm/bin')
  const env = await npmEnvironment()
  Object.assign(env, {
    PATH: `${bin}:${env.PATH}`,
    PNPM_HOME: dirname(bin),
    pnpm_config_registry: env.npm_config_registry,
  })
  const run = async (...words) => succeeded(await box.run(words, { env }), words.join(' '))
  const pnpm = await fetchManager(box, 'pnpm', '12.31.0')
  await run(pnpm, 'add', '--global', inject('tarball'))
  await run('belay', 'init', '--yes', '--host', 'codex')
  const event = recorded(box, 'codex', 'PreToolUse-shell')
  await box.send('codex', 'PreToolUse', event)
  const oldServer = await vi.waitUntil(() => box.serverPid(), { timeout: 20_000 })

  await run(pnpm, 'add', '--global', await packUpgrade(box))
  await expectAnswers(box)
  await gone(oldServer)
  const { stdout } = await box.run(['belay', 'doctor', '--json'], { env })
  expect(JSON.parse(stdout).problems).toEqual([])
  expect((await box.belay(['doctor'])).stdout).toContain('another version of Belay')
})

describe('a git URL', () => {
  // npm 12 does not run on Node 20.
  it.skipIf(process.version.startsWith('v20.'))('installs globally with npm 12', async () => {
    const box = sandbox()
    const env = await npmEnvironment()
    const npm12 = await fetchManager(box, 'npm', '12.2.3')
    env.PATH = `${dirname(npm12)}:${env.PATH}`
    const prefix = join(box.root, 'global')
    const url = `git+file://${await freshClone(box)}`
    const install = [npm12, 'install', '--global', '--allow-git=all', '--prefix', prefix, url]
    succeeded(await box.run(install, { env }), 'npm 12')
    await expectWorking(box, join(prefix, 'bin/belay'))
  })

  it('installs into a project', async () => {
    const box = sandbox()
    const project = join(box.root, 'user')
    await installInto(project, `git+file://${await freshClone(box)}`)
    await expectWorking(box, join(project, 'node_modules/.bin/belay'))
  })

  it('installs globally, and over itself', async () => {
    const box = sandbox()
    const prefix = join(box.root, 'global')
    const url = `git+file://${await freshClone(box)}`
    for (const user of [box, sandbox()]) {
      await npm(box.root, 'install', '--global', '--prefix', prefix, url)
      await expectWorking(user, join(prefix, 'bin/belay'))
    }
  })
})

it('runs the demo and a dry init from a fresh clone with npm start', async () => {
  const box = sandbox()
  const cwd = await freshClone(box)
  const env = await npmEnvironment()

  const demo = await box.run(['npm', 'start'], { cwd, env })
  expect(demo.exitCode, demo.stderr).toBe(0)
  expect(demo.stdout).toContain('Codex')

  const dryInit = ['init', '--dry-run', '--host', 'codex']
  const plan = await box.run(['npm', 'start', '--', ...dryInit], { cwd, env })
  expect(plan.exitCode, plan.stderr).toBe(0)
  expect(plan.stdout).toContain('hooks.json')
  expect(existsSync(join(box.home, '.codex'))).toBe(false)
})
