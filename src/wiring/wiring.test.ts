import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { UserError } from '../core/errors.ts'
import { applyChanges, planUnwiring, planWiring, wiringState } from './index.ts'

let home: string
let file: string
let backups: string
beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'belay-wiring-'))
  file = join(home, 'settings.json')
  backups = join(home, 'backups')
})
afterEach(() => fs.rmSync(home, { recursive: true }))

const ours = (version = 1) => ({ command: `/x/belay-launch v${version}` })
const theirs = { command: 'lint' }
const hooks = (version = 1) => [
  ...['Start', 'Stop'].map((event) => ({
    kind: 'json-item',
    file,
    path: ['hooks', event],
    value: { hooks: [ours(version)] },
  })),
  { kind: 'json-property', file, path: ['servers', 'belay'], value: ours(version) },
]
const table = (version = 1) => [
  {
    kind: 'toml-table',
    file,
    path: ['servers', 'belay'],
    value: { ...ours(version), args: ['mcp'] },
  },
]
const wire = (wires = hooks()) => applyChanges(planWiring(wires, backups))
const unwire = (wires = hooks()) => applyChanges(planUnwiring(wires, backups))
const read = () => fs.readFileSync(file, 'utf8')
const write = (text) => fs.writeFileSync(file, text)
const data = () => parse(read().replace('\uFEFF', ''))
const loseBackups = () => fs.rmSync(backups, { recursive: true })
const storedBackup = () => fs.readFileSync(join(backups, fs.readdirSync(backups)[0]), 'utf8')
const edit = (change) => {
  const settings = data()
  change(settings)
  write(JSON.stringify(settings, null, 2))
}

describe('JSON settings', () => {
  test('foreign hooks survive in order, and unwiring restores every byte', () => {
    const seed = JSON.stringify({ a: 1, hooks: { Start: [theirs, { b: 2 }], Stop: [theirs] } })
    write(seed)
    expect(wiringState(hooks())).toBe('absent')
    wire()
    expect(data().hooks).toEqual({
      Start: [theirs, { b: 2 }, { hooks: [ours()] }],
      Stop: [theirs, { hooks: [ours()] }],
    })
    expect(planWiring(hooks(), backups)).toMatchObject([{ action: 'keep' }])
    expect([wiringState(hooks()), wiringState(hooks(2))]).toEqual(['wired', 'partial'])
    unwire()
    expect(read()).toBe(seed)
  })

  test('new text follows the indentation and leaves a comment on its line', () => {
    write('{\r\n\t"a": [1,2] // mine\r\n}')
    wire([{ kind: 'json-item', file, path: ['b'], value: 'belay-launch' }])
    expect(read()).toBe('{\r\n\t"a": [1,2], // mine\r\n\t"b": [\r\n\t\t"belay-launch"\r\n\t]\r\n}')
  })

  test.each([
    ['{\n  "a": 1,,\n}', /line 2: not valid JSON/],
    ['{\n  "a" 1}', /line 2: not valid JSON \(colon expected\)/],
    ['{\n\n"hooks": "x"}', /line 3: "hooks" must be an object/],
    ['{"hooks": {"Stop": {}}}', /"hooks.Stop" must be an array/],
    ['[]', /top level must be an object/],
    ['['.repeat(100_000), /nested too deeply/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
  ])('bad settings are refused with the cause (%#)', (seed, message) => {
    write(seed)
    expect(wire).toThrow(UserError)
    expect(wire).toThrow(message)
    expect(fs.readFileSync(file).equals(Buffer.from(seed))).toBe(true)
  })

  test('an outdated item is replaced in its place', () => {
    wire()
    edit((settings) => settings.hooks.Stop.push(theirs))
    wire(hooks(2))
    expect(data().hooks.Stop).toEqual([{ hooks: [ours(2)] }, theirs])
  })

  test("a handler added to Belay's group survives", () => {
    wire()
    edit((settings) => settings.hooks.Stop[0].hooks.push(theirs))
    wire(hooks(2))
    expect(data().hooks.Stop).toEqual([{ hooks: [ours(2), theirs] }])
    unwire(hooks(2))
    expect(data()).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } })
  })

  test('later edits, earlier empty containers and a replaced value all come back', () => {
    const seed = { hooks: { Start: [] }, servers: { belay: theirs } }
    write(JSON.stringify(seed))
    wire()
    edit((settings) => Object.assign(settings, { theme: 'dark' }))
    wire(hooks(2))
    edit((settings) => Object.assign(settings, { model: 'small' }))
    unwire(hooks(2))
    expect(data()).toEqual({ ...seed, theme: 'dark', model: 'small' })
  })

  test('a default stays for the entries that the user added since', () => {
    const wires = [
      { kind: 'json-property', file, path: ['version'], value: 1, ifAbsent: true },
      ...hooks(),
    ]
    wire(wires)
    edit((settings) => settings.hooks.Stop.push(theirs))
    unwire(wires)
    expect(data()).toEqual({ version: 1, hooks: { Stop: [theirs] } })
  })

  test('any formatting makes the round trip, with or without the backup', () => {
    file = join(home, 'settings.jsonc')
    const foreign = fc.array(fc.constant(theirs), { minLength: 1, maxLength: 2 })
    const settings = fc.record(
      {
        name: fc.stringMatching(/^[a-z ]*$/),
        hooks: fc.record({ Other: foreign, Stop: foreign }, { requiredKeys: ['Other'] }),
      },
      { requiredKeys: ['name'] },
    )
    const style = fc.record({
      indent: fc.constantFrom('', '  ', '    ', '\t'),
      lineEnd: fc.constantFrom('\n', '\r\n', ' // ], note\n', ' /* , */\n', '\n\n', '  \n'),
      comma: fc.constantFrom('', ','),
      start: fc.constantFrom('', '\uFEFF', '// top\n'),
      end: fc.constantFrom('', '\n', ' // end'),
    })
    fc.assert(
      fc.property(
        settings,
        style,
        fc.boolean(),
        (value, { indent, lineEnd, comma, start, end }, lost) => {
          const body = JSON.stringify(value, null, indent).replace(/\s*[\]}]/g, `${comma}$&`)
          const seed = start + body.replaceAll('\n', lineEnd) + end
          write(seed)
          wire()
          expect(data().hooks.Stop).toEqual([...(value.hooks?.Stop ?? []), { hooks: [ours()] }])
          expect(wiringState(hooks())).toBe('wired')
          if (lost) loseBackups()
          unwire()
          expect(read()).toBe(seed)
        },
      ),
    )
  }, 60_000)

  test.each(['', ' \n', '// nothing yet', '{ }'])('%j counts as no settings', (seed) => {
    write(seed)
    wire()
    expect(data().servers).toEqual({ belay: ours() })
    unwire()
    expect(read()).toBe(seed)
  })
})

describe('TOML settings', () => {
  test.each([
    'a = 1',
    '\uFEFF# mine\r\n[servers.other]\r\nargs = [\r\n  ["x"], # ]\r\n]\r\n',
    'note = """\n[servers.belay]\n"""\n\n',
  ])('%j is restored even without the backup', (seed) => {
    write(seed)
    wire(table())
    expect(read().startsWith(seed)).toBe(true)
    expect(wiringState(table())).toBe('wired')
    loseBackups()
    unwire(table())
    expect(read()).toBe(seed)
  })

  test('an upgrade keeps added keys, and unwiring keeps later tables', () => {
    wire(table())
    write(`${read()}timeout = 5\n# mine\n[other]\nb = 2\n`)
    wire(table(2))
    expect(parseToml(read()).servers.belay).toEqual({ ...ours(2), args: ['mcp'], timeout: 5 })
    unwire(table(2))
    expect(read()).toBe('# mine\n[other]\nb = 2\n')
  })

  test.each(['a = 1\nb = ', 'a = 1\nservers = { x = 1 }', 'a = 1\nservers = "x"'])(
    '%j is refused with its line',
    (seed) => {
      write(seed)
      expect(() => wire(table())).toThrow(/line 2/)
    },
  )
})

describe('files', () => {
  test('a link and the mode of its target stay, and the backup is private', () => {
    const target = join(home, 'dotfile')
    fs.writeFileSync(target, '{}')
    fs.chmodSync(target, 0o664)
    fs.symlinkSync('dotfile', file)
    wire()
    expect(fs.readlinkSync(file)).toBe('dotfile')
    expect(fs.readFileSync(target, 'utf8')).toContain('belay-launch')
    expect(fs.statSync(target).mode & 0o777).toBe(0o664)
    expect(fs.statSync(join(backups, fs.readdirSync(backups)[0])).mode & 0o777).toBe(0o600)
  })

  test('created files and folders go again, also behind a dangling link', () => {
    fs.symlinkSync('a/b/real.json', file)
    const wires = [...hooks(), { kind: 'file', file: join(home, 'a/c/own.js'), content: 'x' }]
    wire(wires)
    expect(fs.readdirSync(join(home, 'a/b'))).toEqual(['real.json'])
    unwire(wires)
    expect(fs.readdirSync(home, { recursive: true }).sort()).toEqual(['backups', 'settings.json'])
  })

  test.each([
    [/changed while/, () => write('{"a":1}')],
    [/read-only/, () => fs.chmodSync(file, 0o444)],
  ])('nothing is written when a file is %s', (message, interfere) => {
    write('{}')
    const changes = planWiring(
      [{ kind: 'file', file: join(home, 'own'), content: 'x' }, ...hooks()],
      backups,
    )
    interfere()
    expect(() => applyChanges(changes)).toThrow(message)
    expect(fs.readdirSync(home)).toEqual(['settings.json'])
    expect(read()).not.toContain('belay')
  })

  test('a file over the size limit is refused', () => {
    write('')
    fs.truncateSync(file, 65 * 2 ** 20)
    expect(wire).toThrow(/over 64 MB/)
  })
})

describe.each([
  ['JSON', hooks, '// was hunter1\n{ "env": { "TOKEN": "hunter2" }, /* hunter3 */ "n": 1 }\n'],
  ['TOML', table, `# was hunter1\n[env]\na = 'hunter2'\nb = """\nhunter3"""\n`],
])('the backup of a %s file', (_, wires, original) => {
  test('holds none of its values, and still restores it', () => {
    write(original)
    wire(wires())
    expect(storedBackup()).not.toContain('hunter')
    unwire(wires())
    expect(read()).toBe(original)
  })

  test('does not undo a later change of a value', () => {
    write(original)
    wire(wires())
    write(read().replaceAll('hunter', 'gatherer'))
    wire(wires(2))
    unwire(wires(2))
    expect(read()).toBe(original.replaceAll('hunter', 'gatherer'))
  })

  test('loses the whole copy that the first release kept', () => {
    write(original)
    const [{ backup, backupFile }] = planWiring(wires(), backups)
    wire(wires())
    fs.writeFileSync(backupFile, JSON.stringify(backup))
    wire(wires())
    expect(storedBackup()).not.toContain('hunter')
    unwire(wires())
    expect(read()).toBe(original)
  })
})
