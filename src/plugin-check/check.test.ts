import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { MANIFEST_PATHS, MARKETPLACE_PATHS, ROOT_VARIABLES } from '../hosts/plugin-layouts.ts'
import { REMEDIES } from './finding.ts'
import { checkPackage } from './index.ts'

const [MANIFEST, SECOND] = MANIFEST_PATHS
const [MARKETPLACE] = MARKETPLACE_PATHS
const ROOT = `\${${ROOT_VARIABLES[0]}}`
const RUN = `sh "${ROOT}/hooks/run.sh" start`

const NODE = RUN.replace('sh', 'node')

const json = (value) => JSON.stringify(value, null, 2)
const manifest = (fields) => ({
  [MANIFEST]: json({ name: 'notes', version: '1.0.0', hooks: './hooks/own.json', ...fields }),
})
const hooks = (handler, event = 'Start', matcher = 'new') => ({
  'hooks/own.json': json({
    hooks: {
      [event]: [{ matcher, hooks: [{ type: 'command', command: RUN, timeout: 5, ...handler }] }],
    },
  }),
})
const script = (line) => ({ 'hooks/run.sh': `#!/bin/sh\n${line}\n` })
const offer = (entry) => ({ [MARKETPLACE]: json({ plugins: [{ source: './', ...entry }] }) })
const CLEAN = { ...manifest({}), ...hooks({}), ...script('echo sync the nodes') }
const rules = (folder, options = {}) =>
  checkPackage(folder, options).flatMap(({ rule, accepted }) => (accepted ? [] : rule))
const SKILL = '---\nhooks:\n---\n'
const WATCH = [{ name: 'watch', command: `"${ROOT}"/bin/my watch.sh --all` }]

function pinned(changes = {}) {
  const folder = scratch(CLEAN)
  checkPackage(folder, { pin: true })
  const pins = readFileSync(join(folder, 'belay-pins.json'), 'utf8')
  return scratch({ ...CLEAN, 'belay-pins.json': pins, ...changes })
}

test('without pins, only a plugin with no hooks passes', () => {
  expect(rules(scratch(manifest({ hooks: undefined })))).toEqual([])
  expect(new Set(rules(scratch(CLEAN)))).toEqual(
    new Set(['unpinned-manifest', 'unpinned-file', 'unpinned-event']),
  )
  expect(rules(scratch())).toEqual(['no-manifest'])
})

test('a pinned plugin passes, also with a BOM and CRLF in its manifest', () => {
  expect(rules(pinned())).toEqual([])
  expect(
    rules(pinned({ [MANIFEST]: `\ufeff${CLEAN[MANIFEST].replaceAll('\n', '\r\n')}` })),
  ).toEqual([])
})

test.each([
  ['changed-file', script('echo other')],
  ['unpinned-file', { 'hooks/lib/more.sh': '' }],
  ['unpinned-file', { ...hooks({ command: `sh ${ROOT}/bin/x.sh` }), 'bin/x.sh': '' }],
  ['unpinned-event', hooks({}, 'constructor')],
  ['unpinned-matcher', hooks({}, 'Start', '.*')],
  ['malformed', { 'belay-pins.json': '{"plugins":{".":[]}}' }],
])('%s holds until it is pinned (%#)', (rule, changes) => {
  const folder = pinned(changes)
  expect(rules(folder)).toContain(rule)
  expect(rules(folder, { pin: true })).toEqual([])
  expect(rules(folder)).toEqual([])
})

test.each([
  ['default-hook-file', { 'hooks/hooks.json': '{"hooks":{}}' }],
  ['default-hook-file', { 'Hooks.json': '{"hooks":{}}' }],
  ['default-hook-file', { 'com.github.copilot/hooks/hooks.json': '{"hooks":{}}' }],
  ['background-command', { 'monitors/monitors.json': json(WATCH) }],
  ['background-command', { '.lsp.json': json({ go: { command: 'gopls' } }) }],
  ['background-command', manifest({ experimental: { monitors: WATCH } })],
  ['background-command', manifest({ lspServers: { go: { command: 'gopls' } } })],
  ['background-command', { ...manifest({ lspServers: './go.json' }), 'go.json': '{}' }],
  ['background-command', offer({ lspServers: { go: { command: 'gopls' } } })],
  ['inline-hooks', { ...manifest({ skills: './Extra/' }), 'extra/a/SKILL.md': SKILL }],
  ['inline-hooks', { ...manifest({ agents: ['./x/a.md'] }), 'x/a.md': SKILL }],
  ['inline-hooks', { ...offer({ skills: './' }), 'x/SKILL.md': SKILL }],
  ['wrong-manifest', { [SECOND]: CLEAN[MANIFEST] }],
  ['inline-hooks', manifest({ hooks: { Start: [] } })],
  ['inline-hooks', { 'skills/a/SKILL.md': '---\r\nname: a\r\nhooks:\r\n---\r\n' }],
  ['marketplace-hooks', offer({ hooks: './hooks/own.json' })],
  ['handler-type', hooks({ type: 'http' })],
  ['extra-field', hooks({ async: true })],
  ...[11, 0, '5', undefined].map((timeout) => ['timeout', hooks({ timeout })]),
  ...['; id', ' && id', ' | cat', ' > x', ' $(id)', ' `id`', '\nid', ' &', ' "', ' "$HOME"'].map(
    (tail) => ['command', hooks({ command: RUN + tail })],
  ),
  ...[`A=1 ${RUN}`, 'sh hooks/run.sh', `sh -c "${ROOT}/hooks/run.sh"`, `sh "${ROOT}/$(id)"`].map(
    (command) => ['command', hooks({ command })],
  ),
  ...['/usr/bin/curl x', 'w"ge"t x', 'cat </dev/tcp/x/1'].map((line) => [
    'network-tool',
    script(line),
  ]),
  ['command', hooks({ command: 'sh "$PLUGIN_"ROOT/hooks/run.sh' })],
  ['interpreter', script('python3.12 x')],
  ['interpreter', hooks({ command: NODE })],
  [
    'interpreter',
    { 'hooks/own.json': hooks({ command: NODE })['hooks/own.json'].replace('node', '\\u006eode') },
  ],
  ['version-mismatch', { [SECOND]: json({ version: '1.0.1' }) }],
  ['version-mismatch', offer({ version: '2.0.0' })],
  ['path-escape', manifest({ hooks: '../own.json' })],
  ['path-escape', manifest({ skills: ['C:/skills'] })],
  ['path-escape', hooks({ command: `sh "${ROOT}/hooks/../../x.sh"` })],
  ['path-escape', offer({ source: { source: 'local', path: '/srv' } })],
  ['missing-file', manifest({ hooks: './absent.json' })],
  ['too-large', script('#'.repeat(2 ** 20))],
  ...['', '[]', '{', '{"hooks":7}', '{"a":1,"a":2}', '['.repeat(100_000)].map((text) => [
    'malformed',
    { [MANIFEST]: text },
  ]),
])('%s cannot be pinned away (%#)', (rule, changes) => {
  const folder = scratch({ ...CLEAN, ...changes })
  expect(rules(folder)).toContain(rule)
  expect(rules(folder, { pin: true })).toEqual([rule])
  expect(rules(folder)).toEqual([rule])
})

test('an empty "hooks" declares none', () => {
  expect(rules(scratch({ ...manifest({ hooks: {} }), ...offer({ hooks: {} }) }))).toEqual([])
  expect(rules(pinned({ [SECOND]: json({ hooks: {} }) }))).toEqual([])
})

test('an accepted finding stays accepted until its file changes, and --pin never renews it', () => {
  const folder = scratch({ ...CLEAN, ...script('curl x') })
  expect(rules(folder, { pin: true, accept: ['network-tool'], reason: 'Ours.' })).toEqual([])
  expect(checkPackage(folder)).toMatchObject([{ rule: 'network-tool', accepted: 'Ours.' }])
  writeFileSync(join(folder, 'hooks/more.sh'), 'curl x')
  expect(checkPackage(folder, { pin: true })).toMatchObject([
    { file: 'hooks/more.sh', accepted: undefined },
    { file: 'hooks/run.sh', accepted: 'Ours.' },
  ])
  rmSync(join(folder, 'hooks/more.sh'))
  writeFileSync(join(folder, 'hooks/run.sh'), 'curl y')
  expect(rules(folder, { pin: true })).toEqual(['network-tool'])
  expect(readFileSync(join(folder, 'belay-pins.json'), 'utf8')).not.toContain('accepted')
})

test.each([
  [['command'], hooks({ command: `zsh "${ROOT}/bin/my watch.sh" && true` })],
  [['command', 'extra-field'], hooks({ command: undefined, bash: `"${ROOT}/bin/my watch.sh"` })],
  [['background-command'], { 'monitors/monitors.json': json(WATCH) }],
  [['inline-hooks'], { 'SKILL.md': `---\nhooks:\n  command: "./bin/my watch.sh"\n---\n` }],
])('the script behind an accepted %s is pinned', (accept, changes) => {
  const folder = scratch({ ...CLEAN, ...changes, 'bin/my watch.sh': 'true' })
  expect(rules(folder, { pin: true, accept, reason: 'Read.' })).toEqual([])
  writeFileSync(join(folder, 'bin/my watch.sh'), 'false')
  expect(rules(folder)).toEqual(['changed-file'])
})

test('accepting needs a reason and a rule that allows it, and --pin loses no reason', () => {
  const accepted = [{ file: 'hooks/run.sh', rule: 'changed-file', reason: 'Trust me.' }]
  const folder = pinned()
  const accepting = (rule, reason) => () => rules(folder, { pin: true, accept: [rule], reason })
  expect(accepting('timeout', ' ')).toThrow('--reason')
  expect(accepting('timeout', 'Slow.')).toThrow('finds nothing')
  expect(accepting('unreadable', 'Fine.')).toThrow('cannot be accepted')
  writeFileSync(join(folder, 'belay-pins.json'), json({ plugins: {}, accepted }))
  expect(rules(folder)).toContain('malformed')
  expect(() => rules(folder, { pin: true })).toThrow('Correct it')
})

test('modes, links and removed files are findings', () => {
  const folder = pinned({ 'notes.txt': '' })
  chmodSync(join(folder, 'notes.txt'), 0o755)
  symlinkSync('../elsewhere', join(folder, 'out'))
  symlinkSync('.', join(folder, 'round'))
  rmSync(join(folder, 'hooks/run.sh'))
  expect(rules(folder)).toEqual([
    'missing-file',
    'stale-pin',
    'executable',
    'link-escape',
    'unreadable',
  ])
})

test('a link inside the folder hides nothing', () => {
  const folder = scratch({ ...manifest({ hooks: undefined }), 'other/hooks.json': '{}' })
  symlinkSync('other', join(folder, 'hooks'))
  expect(rules(folder)).toContain('default-hook-file')
})

test('a marketplace is checked whole, with plugins that lack a manifest', () => {
  const folder = scratch({
    [MARKETPLACE]: json({ plugins: [{ source: './a' }, { source: './b' }] }),
    ...Object.fromEntries(Object.entries(CLEAN).map(([path, text]) => [`a/${path}`, text])),
    'b/hooks/run.sh': '\n\nssh x\n',
    [`c/${MANIFEST}`]: json({ version: '3.0.0' }),
  })
  expect(checkPackage(folder, { pin: true })).toMatchObject([
    { file: 'b/hooks/run.sh', line: 3, rule: 'network-tool' },
  ])
})

test("Gemini CLI's hook file is judged in its own format only where no other host loads it", () => {
  const handler = { name: 'notes', command: 'sh "${extensionPath}/hooks/run.sh"', timeout: 5000 }
  const fileWith = (changes) => hooks({ ...handler, ...changes })['hooks/own.json']
  const repository = {
    ...offer({ source: './plugin' }),
    ...script('true'),
    [`plugin/${MANIFEST}`]: '{}',
    'gemini-extension.json': '{}',
    'hooks/hooks.json': fileWith({}),
  }
  const found = (changes) => rules(scratch({ ...repository, ...changes }), { pin: true })
  expect(found({})).toEqual([])
  expect(found({ 'hooks/hooks.json': fileWith({ timeout: 10_001 }) })).toEqual(['timeout'])
  for (const other of [
    offer({}),
    { [MANIFEST]: '{}' },
    { 'qwen-extension.json': '{}' },
    { 'qwen-extension.json': json({ hooks: './hooks/hooks.json' }) },
  ]) {
    expect(found(other).sort()).toEqual(['default-hook-file', 'extra-field', 'timeout'])
  }
})

test('pins may live elsewhere, and never overwrite another kind of file there', () => {
  const folder = scratch(CLEAN)
  const pins = join(scratch(), 'pins.json')
  checkPackage(folder, { pins, pin: true })
  expect(rules(folder, { pins })).toEqual([])
  expect(rules(folder)).toContain('unpinned-file')
  expect(() => rules(folder, { pins: join(folder, MANIFEST), pin: true })).toThrow('no pin file')
})

test('JSON of any shape gives findings, not a crash', () => {
  const key = fc.constantFrom(
    ...'hooks plugins source path version matcher command type'.split(' '),
  )
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }))
  const file = fc.constantFrom(SECOND, MARKETPLACE, 'hooks/own.json', 'belay-pins.json')
  const folder = scratch({ ...CLEAN, ...offer({}), [SECOND]: '{}', 'stray/plugin.json': '' })
  fc.assert(
    fc.property(file, value, (path, content) => {
      writeFileSync(join(folder, path), json(content))
      expect(rules(folder)).toContain('malformed')
    }),
  )
})

test('the docs list every rule', () => {
  const page = readFileSync('docs/plugin-check.md', 'utf8')
  for (const rule of Object.keys(REMEDIES)) expect(page).toContain(`| \`${rule}\` |`)
})
