import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'

const source = (body, name = 'demo') =>
  `import { definePlugin, setting, v } from 'belay-hooks'\nexport default definePlugin({ name: '${name}', ${body} })`

const build = (box, file, out = 'out') =>
  box.belay(['plugin', 'build', file, '--out', join(box.home, out)])

/** Builds a plugin, and returns a way to send it an event as Claude Code does. */
async function built(box, body) {
  const result = await build(box, box.write('demo.ts', source(body)))
  expect(result.exitCode, result.stderr).toBe(0)
  const script = join(box.home, 'out/plugin/hooks/hook.cjs')
  return (native, changes, input = undefined) => {
    const payload = { session_id: 's', cwd: box.project, hook_event_name: native, ...changes }
    return box.run([process.execPath, script, 'claude-code', native], {
      input: input ?? JSON.stringify(payload),
    })
  }
}

const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } })

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).sort()
  return files
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => [path, readFileSync(join(folder, path), 'utf8')])
}

test('the same input gives the same bytes from any folder, and a change a new version', async () => {
  const box = sandbox()
  const text = source(`hooks: { cd: () => {} }, needs: [{ event: 'cd', to: 'follow the shell' }]`)
  const first = await build(box, box.write('a/demo.ts', text), 'one')
  await build(box, box.write('b/c/demo.ts', text), 'two')
  expect(contentsOf(join(box.home, 'one'))).toEqual(contentsOf(join(box.home, 'two')))
  expect(first.stdout).toContain('Codex\n  cannot follow the shell\n  cd: never fires')

  box.write('a/skills/tidy/SKILL.md', 'Tidy up.')
  box.write('a/skills/tidy/.env', 'KEY=1')
  await build(box, join(box.home, 'a/demo.ts'), 'one')
  const versionIn = (out) => JSON.parse(box.read(`${out}/package.json`)).version
  expect(versionIn('one')).not.toBe(versionIn('two'))
  expect(readdirSync(join(box.home, 'one/plugin/skills/tidy'))).toEqual(['SKILL.md'])
})

test('a build replaces only what an earlier build wrote', async () => {
  const box = sandbox()
  const file = box.write('demo.ts', source(`tools: { a: { description: 'A.', run: () => '' } }`))
  box.write('mine/package.json', '{}')
  expect((await build(box, file, 'mine')).stderr).toContain('is not from an earlier build')
  expect(contentsOf(join(box.home, 'mine'))).toEqual([['package.json', '{}']])

  box.write('out/README.md', 'Mine.')
  await build(box, file)
  await build(box, box.write('demo.ts', source('')))
  expect(box.read('out/README.md')).toBe('Mine.')
  expect(existsSync(join(box.home, 'out/plugin/hooks/mcp.cjs'))).toBe(false)
})

test('plugin check passes a build, until its code is changed', async () => {
  const box = sandbox()
  await build(box, resolve('examples/vendors/hosted-memory/plugin.ts'))
  const check = () => box.belay(['plugin', 'check', join(box.home, 'out')])
  expect(await check()).toMatchObject({ exitCode: 0 })
  const { accepted } = JSON.parse(box.read('out/belay-pins.json'))
  expect(new Set(accepted.map(({ rule }) => rule))).toEqual(
    new Set(['interpreter', 'network-tool', 'wrong-manifest']),
  )
  box.write('out/plugin/hooks/plugin.cjs', '')
  expect((await check()).stdout).toContain('changed-file')
})

test.each([
  [source(`hooks: { prompt: (_, { memory: notes }) => void notes.list() }`), 'context.memory'],
  [source(`observe(_, __, all) { all.sessions.turns('a') }`), 'context.sessions'],
  [source('', 'My Plugin'), 'Marketplaces refuse the name'],
  [source(`hooks: { promt() {} }`), "'promt' is no event"],
  ["import 'left-out'", 'demo.ts, line 1'],
])('a plugin that cannot be built is refused: %#', async (text, cause) => {
  const box = sandbox()
  const result = await build(box, box.write('demo.ts', text))
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) })
  expect(existsSync(join(box.home, 'out'))).toBe(false)
})

test("a vendor's own memory is not taken for Belay's", async () => {
  await built(sandbox(), `hooks: { prompt: (_, { env }) => globalThis.sdk.memory.search(env) }`)
})

test('it carries all of Valibot, and imports nothing that it lacks', async () => {
  const box = sandbox()
  const check = `String(v.is(v.pipe(v.string(), v.email()), prompt))`
  const send = await built(
    box,
    `hooks: { prompt: ({ prompt }) => ({ context: 'Is ' + ${check} }) }`,
  )
  expect((await send('UserPromptSubmit', { prompt: 'a@example.com' })).stdout).toContain('Is true')
  for (const [path, code] of contentsOf(join(dirname(box.cli), 'standalone'))) {
    expect(code.match(/require\("[^"]*\.ts"\)/), path).toBeNull()
  }
})

test('parallel events lose no write, and a new command counts once', async () => {
  const box = sandbox()
  box.write('.belay/config.toml', '\uFEFF[demo]\r\nstep = 2\r\n')
  const send = await built(
    box,
    `settings: { step: setting.number(1, 1, 9) },
     hooks: {
       'pre-tool': (_, { state, settings }) => {
         console.log('noise')
         state.project.update('calls', (calls = 0) => calls + settings.step)
         return { command: 'ls -l' }
       },
       prompt: (_, { state }) => ({ context: 'Counted ' + state.project.get('calls') }),
     }`,
  )
  const replies = await Promise.all([...Array(8)].map(() => send('PreToolUse', shell('ls'))))
  expect(JSON.parse(replies[0].stdout).hookSpecificOutput.updatedInput.command).toBe('ls -l')
  expect((await send('UserPromptSubmit', { prompt: 'Hi' })).stdout).toContain('Counted 16')
})

test('a damaged bytecode cache is ignored', async () => {
  const box = sandbox()
  const send = await built(box, `hooks: { prompt: () => ({ context: 'Hello.' }) }`)
  const first = await send('UserPromptSubmit', { prompt: 'Hi' })
  const cache = join(
    box.belayHome,
    'plugins/demo/cache/claude-code-UserPromptSubmit-runtime.cjs.v8',
  )
  box.write(cache, readFileSync(cache).fill(7, 100, 5000))
  expect(first.stdout).toContain('Hello.')
  expect(await send('UserPromptSubmit', { prompt: 'Hi' })).toEqual(first)
})

test("Belay does not take a built plugin's settings for a mistake", async () => {
  const box = sandbox()
  box.write('.belay/config.toml', '[demo]\n[dmeo]\n')
  await box.init('claude-code')
  const send = await built(box, 'hooks: { prompt() {} }')
  await send('UserPromptSubmit', { prompt: 'Hi' })
  const { problems } = JSON.parse((await box.belay(['doctor', '--json'])).stdout)
  expect(problems).toMatchObject([{ problem: expect.stringContaining('dmeo') }])
})

test('a turn is continued once, until the next prompt', async () => {
  const send = await built(sandbox(), `hooks: { 'turn-end': () => ({ continue: 'Go on.' }) }`)
  const isContinued = async () => (await send('Stop')).stdout.includes('Go on.')
  expect([await isContinued(), await isContinued()]).toEqual([true, false])
  await send('UserPromptSubmit', { prompt: 'More.' })
  expect(await isContinued()).toBe(true)
})

test('a refuse hook denies when it hangs, and when the payload cannot be read', async () => {
  const hook = `{ onFailure: 'refuse', timeout: 0.05, run: () => new Promise(() => {}) }`
  const send = await built(sandbox(), `hooks: { 'pre-tool': ${hook} }`)
  for (const reply of [await send('PreToolUse', shell('ls')), await send('PreToolUse', {}, '{')]) {
    expect(JSON.parse(reply.stdout).hookSpecificOutput.permissionDecision).toBe('deny')
  }
})
