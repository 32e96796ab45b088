import { cpSync, existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { describe, expect, inject, it } from 'vitest'
import { recorded, sandbox } from '../support/index.ts'
import { CHECKOUT, copyCheckout, installInto, npm } from '../support/npm.ts'

const WITH_NODE = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }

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

describe('a git URL', () => {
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
  // The home is a scratch one, so npm is told where its own settings and cache are.
  const env = { ...WITH_NODE, npm_config_prefer_offline: 'true' }
  for (const key of ['userconfig', 'cache', 'registry']) {
    env[`npm_config_${key}`] = (await npm(CHECKOUT, 'config', 'get', key)).trim()
  }

  const demo = await box.run(['npm', 'start'], { cwd, env })
  expect(demo.exitCode, demo.stderr).toBe(0)
  expect(demo.stdout).toContain('Codex')

  const dryInit = ['init', '--dry-run', '--host', 'codex']
  const plan = await box.run(['npm', 'start', '--', ...dryInit], { cwd, env })
  expect(plan.exitCode, plan.stderr).toBe(0)
  expect(plan.stdout).toContain('hooks.json')
  expect(existsSync(join(box.home, '.codex'))).toBe(false)
})
