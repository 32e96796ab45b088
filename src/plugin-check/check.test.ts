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
const rules = (folder, options = {}) => checkPackage(folder, options).map(({ rule }) => rule)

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
