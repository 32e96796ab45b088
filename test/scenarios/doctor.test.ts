import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { Session, wired } from '../support/session.ts'
import { addOverlay, allow } from '../support/trust.ts'

async function doctor(box, env) {
  const { stdout, exitCode } = await box.belay(['doctor', '--json'], { env })
  const health = JSON.parse(stdout)
  expect(exitCode).toBe(health.ok ? 0 : 1)
  return { ...health, host: (id) => health.hosts.find((host) => host.id === id) }
}

async function withClaude() {
  const box = sandbox()
  await box.init('claude-code')
  return box
}

test('it tells a hook that is written from one that has been seen firing', async () => {
  const box = await withClaude()
  const before = await doctor(box)
  expect(before).toMatchObject({ ok: true, storeWorks: true, problems: [] })
  expect((await doctor(box)).host('claude-code')).toMatchObject({
    installed: true,
    wired: true,
    roundTripMs: expect.any(Number),
    lastSeen: null,
  })
  await new Session(box).shell('ls')
  expect((await doctor(box)).host('claude-code').lastSeen).toMatch(/^\d{4}-/)
  expect((await box.belay(['doctor', '--support'])).stdout).toMatch(/pre-tool +context, deny, ask/)
})

test("the round trip runs none of the user's hooks", async () => {
  const box = await withClaude()
  box.hook('crashes', `{ 'pre-tool': () => { throw new Error('ran') } }`)
  await doctor(box)
  expect((await doctor(box)).failures).toEqual([])
})

test('Codex is a problem until it has a trust record for every entry', async () => {
  const box = await wired()
  expect((await doctor(box)).host('codex')).toMatchObject({
    trusted: false,
    problems: [{ remedy: expect.stringContaining('/hooks') }],
  })
  const records = Object.keys(JSON.parse(box.read('.codex/hooks.json')).hooks).map((native) => {
    const name = native.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    return `[hooks.state."${box.home}/.codex/hooks.json:${name}:0:0"]\ntrusted_hash = "sha256:0"\n`
  })
  const config = box.run(['cat', `${box.home}/.codex/config.toml`])
  box.write('.codex/config.toml', (await config).stdout + records.join(''))
  expect((await doctor(box)).host('codex')).toMatchObject({ trusted: true, problems: [] })
})

test.each([
  ['an agent that is not wired', (box) => box.write('.gemini/x', ''), 'init --host gemini-cli'],
  [
    'a missing launcher',
    (box) => rmSync(`${box.belayHome}/bin`, { recursive: true }),
    'belay init',
  ],
  ['broken settings', (box) => box.write('.claude/settings.json', '{\n"a": 1,\n}'), 'line 2'],
  ['a damaged store', (box) => box.write('.belay/memory.db', 'x'.repeat(5000)), 'memory.db'],
  ['a typo', (box) => box.write('.belay/config.toml', '[memory]\ncaptur = true'), 'mean capture?'],
  ['a hook that does not load', (box) => box.write('.belay/hooks/x.ts', 'export {'), 'x.ts'],
  [
    'a project that switches hooks off',
    (box) => box.write('project/.claude/settings.json', '{"disableAllHooks": true}'),
    'disableAllHooks',
  ],
])('it names %s, and exits 1', async (_, spoil, words) => {
  const box = await withClaude()
  spoil(box)
  const { stdout, exitCode } = await box.belay(['doctor'])
  expect(stdout).toContain(words)
  expect(exitCode).toBe(1)
})

test('it names a greeting in the shell profile', async () => {
  const box = await withClaude()
  const BASH_ENV = box.write('greet.sh', 'echo Good morning')
  expect((await doctor(box, { BASH_ENV })).problems).toEqual([
    { problem: expect.stringContaining('Good morning'), remedy: expect.stringContaining(BASH_ENV) },
  ])
})

test('a hook failure is a problem until the hook is edited', async () => {
  const box = await withClaude()
  box.hook('flaky', `{ 'pre-tool': () => { throw new Error('no network') } }`)
  for (const command of ['ls', 'pwd']) await new Session(box).shell(command)
  const failure = { text: expect.stringContaining('no network'), count: 2 }
  expect(await doctor(box)).toMatchObject({ ok: false, failures: [failure] })
  box.hook('flaky', '{}')
  expect(await doctor(box)).toMatchObject({ ok: true, failures: [failure] })
})

test("a comment in Codex's hooks is named, and its trust is still reported", async () => {
  const box = sandbox()
  box.write('.codex/hooks.json', '// Mine\n{}')
  await box.init('codex')
  expect((await doctor(box)).host('codex').problems.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('the comment on line 1'),
    'Its hooks are not trusted.',
  ])
})

test('before init, its one problem is that', async () => {
  const box = sandbox()
  box.write('.gemini/settings.json', '{}')
  const { stdout } = await box.belay(['doctor'])
  expect(stdout).toContain('1 problem\n  Belay is not set up.')
  expect(stdout).not.toContain('not working')
})

test("a repository's hooks are a problem until they are allowed as they are, and load", async () => {
  const box = await withClaude()
  const save = (source) => box.write('project/.belay/hooks/team.ts', source)
  const failing = (words) => ({
    ok: false,
    problems: [{ problem: expect.stringContaining(words) }],
  })
  save(`export default { name: 'team', hooks: {} }`)
  expect(await doctor(box)).toMatchObject(failing('are off'))
  expect(await doctor(box, { BELAY_OFF: 'all' })).toMatchObject({ ok: true })
  await allow(box)
  expect(await doctor(box)).toMatchObject({
    ok: true,
    plugins: expect.arrayContaining(['project:team']),
    sharedCode: [{ status: 'allowed' }],
  })
  save('export {')
  expect(await doctor(box)).toMatchObject(failing('have changed'))
  await allow(box)
  expect(await doctor(box)).toMatchObject(failing('did not load'))
})

test('an overlay that is left off is no problem, but all is not called well', async () => {
  const box = await withClaude()
  await addOverlay(box, 'team', { 'hook.sh': 'true' })
  const sharedCode = [{ overlay: 'team', status: 'not allowed' }]
  expect(await doctor(box)).toMatchObject({ ok: true, sharedCode })
  expect((await box.belay(['doctor'])).stdout).not.toContain('All is well')
})

test('a set-up with no agent is a problem', async () => {
  const box = sandbox()
  await box.init()
  expect((await doctor(box)).problems).toMatchObject([
    { problem: 'No agent is wired, so no hook runs.' },
  ])
})

test('it says what a plugin cannot do on a host', async () => {
  const box = await wired()
  box.hook('tools', `{ cd: () => {}, 'pre-tool': () => {} }`)
  const health = await doctor(box)
  expect(health.host('codex').gaps.tools).toEqual(['pre-tool cannot apply ask', 'cd never fires'])
  expect(health.host('claude-code').gaps.tools).toBeUndefined()
})

test("it names a setting that switches Belay's own plugin off in this folder", async () => {
  const box = sandbox()
  await box.init('codex')
  box.write('.claude/settings.json', '{ "enabledPlugins": { "belay@belay": true } }')
  box.write('project/.claude/settings.json', '{ "enabledPlugins": { "belay@belay": false } }')
  box.write('.gemini/extensions/belay/gemini-extension.json', '{}')
  async function remediesWith(...overrides) {
    box.write(
      '.gemini/extensions/extension-enablement.json',
      JSON.stringify({ belay: { overrides } }),
    )
    const { host } = await doctor(box)
    return ['claude-code', 'gemini-cli'].map((id) => host(id).problems[0]?.remedy)
  }
  expect(await remediesWith(`!${box.home}/*`, `${box.project}-2/*`)).toEqual([
    'Remove belay from its "enabledPlugins".',
    'Run `gemini extensions enable belay`.',
  ])
  box.write('project/.claude/settings.local.json', '{ "enabledPlugins": { "belay@belay": true } }')
  expect(await remediesWith(`!${box.home}/*`, `${box.project}/*`)).toEqual([undefined, undefined])
})
