import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { snapshot } from '../support/files.ts'
import { sandbox } from '../support/index.ts'
import { eventually, startServer } from '../support/processes.ts'
import { Session, wired } from '../support/session.ts'

const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`

async function memory(box, args, options) {
  const { stdout, stderr, exitCode } = await box.belay(['memory', ...args], options)
  expect(exitCode, stderr).toBe(0)
  return args.includes('--json') ? JSON.parse(stdout) : stdout + stderr
}
const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('')
const load = (box, ...lines) => memory(box, ['import', '-'], { input: jsonLines(...lines) })
const holding = (box, text) =>
  Object.entries(snapshot(box.belayHome)).flatMap(([path, bytes]) =>
    bytes.includes(text) ? path : [],
  )

describe('notes', () => {
  it('are found in their own project, and everywhere if user-wide', async () => {
    const box = sandbox()
    expect(await memory(box, ['list'])).toContain('belay memory backfill')
    const note = await memory(box, ['add', '--json'], { input: '\ufeffRedis holds the lock.\r\n' })
    await memory(box, ['add', '--user', '--pin', 'Prefer', 'pnpm'])
    expect(note.text).toBe('Redis holds the lock.')
    expect(await memory(box, ['search', 'redis', '--json'])).toEqual([note])
    expect(await memory(box, ['list', '--json'], { cwd: box.repository('other') })).toMatchObject([
      { text: 'Prefer pnpm', userWide: true, pinned: true },
    ])
  })

  it('are edited by words, flags or an editor', async () => {
    const box = sandbox()
    await load(box, { id: 'n', text: 'one' })
    await memory(box, ['edit', 'n', 'two', '--pin'])
    await memory(box, ['edit', 'n'], { env: { EDITOR: 'echo three >>' } })
    const failed = await box.belay(['memory', 'edit', 'n'], { env: { EDITOR: 'false' } })
    expect(failed.stderr).toContain('nothing was changed')
    expect(await memory(box, ['show', 'n', '--json'])).toMatchObject({
      text: 'two\nthree',
      pinned: true,
    })
    await memory(box, ['edit', 'n', '--unpin'])
    expect(await memory(box, ['list', '--pinned'])).toContain('Nothing is pinned')
  })

  it('keep a change that was made while the editor was open, and the draft too', async () => {
    const box = sandbox()
    await load(box, { id: 'n', text: 'one' })
    const editDuring = (change, editor) => {
      const meanwhile = `(cd '${box.project}' && '${process.execPath}' '${box.cli}' memory edit n ${change})`
      const env = { EDITOR: `${meanwhile} && ${editor}`, TMPDIR: box.root }
      return box.belay(['memory', 'edit', 'n'], { env })
    }
    const shown = () => memory(box, ['show', 'n', '--json'])

    const { stderr, exitCode } = await editDuring('theirs', 'echo mine >')
    expect(exitCode).toBe(1)
    expect(box.read(stderr.match(/draft is in (.*)\./)[1])).toBe('mine\n')
    expect(await shown()).toMatchObject({ text: 'theirs' })

    const failed = await editDuring(
      'theirs',
      'exit_after() { echo typed > $1; exit 1; }; exit_after',
    )
    expect(box.read(failed.stderr.match(/draft is in (.*)\./)[1])).toBe('typed\n')

    expect((await editDuring('newer', 'true')).stdout).toContain('Nothing changed')
    expect(await shown()).toMatchObject({ text: 'newer' })
    await editDuring('--pin', 'echo mine >')
    expect(await shown()).toMatchObject({ text: 'mine', pinned: true })
  })

  it('never steer the terminal', async () => {
    const box = sandbox()
    const controls = '\x1b[2J\x9b\u202e'
    await load(box, { id: 'n', text: `Redis ${controls}`, host: controls, [controls]: controls })
    for (const args of [
      ['list'],
      ['search', 'redis'],
      ['show', 'n'],
      ['list', '--json'],
      ['export'],
    ]) {
      const { stdout } = await box.belay(['memory', ...args])
      expect(stdout).toContain('Redis')
      for (const control of '\x1b\x9b\u202e') expect(stdout).not.toContain(control)
    }
  })

  it.each(['0', '1.5', 'ten'])('are not listed with --limit %s', async (limit) => {
    const { stderr } = await sandbox().belay(['memory', 'list', '--limit', limit])
    expect(stderr).toContain('whole number')
  })
})

describe('import', () => {
  it('takes back an export on another machine, losing nothing and doubling nothing', async () => {
    const [here, there] = [sandbox(), sandbox()]
    const lines = [
      { id: 7, text: 'Yes.', session: 3, at: 1709285400, supersededBy: 'b', tags: { a: [1] } },
      { id: 'b', text: 'Yes.', at: '2024-03-01 10:30+01', kind: 'bug', project: '/elsewhere' },
      { text: '全局笔记', userWide: true, pinned: true, kind: 'lesson', severity: 'high' },
    ]
    await load(here, ...lines)
    const file = here.write('export.jsonl', 'older')
    await memory(here, ['export', file])
    const exported = readFileSync(file, 'utf8')
    const at = '2024-03-01T09:30:00.000Z'
    expect(
      exported
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ ...lines[0], id: '7', session: '3', at }, { ...lines[1], at }, lines[2]])
    expect(exported).not.toContain(here.root)
    expect(statSync(file).mode & 0o777).toBe(0o600)

    const resaved = there.write('in.jsonl', `\ufeff${exported.replaceAll('\n', '\r\n\r\n')}`)
    expect(await memory(there, ['import', resaved])).toContain('Imported 3')
    expect(await memory(there, ['import', file])).toContain('Imported 0')
    expect(await memory(there, ['export'])).toBe(exported)
  })

  it('reads a kind in any case, and says when it does not know one', async () => {
    const box = sandbox()
    const lesson = { id: 'a', text: 'Build first', kind: 'Lesson', severity: 'HIGH' }
    const said = await load(box, lesson, { id: 'b', text: 'It crashes', kind: 'bug' })
    expect(said).toMatch(/"kind".* 1 id .*: b\n/)
    const { stdout } = await box.belay(['lesson', 'list', '--json'])
    expect(JSON.parse(stdout)).toMatchObject([{ id: 'a', kind: 'lesson', severity: 'high' }])
  })

  it('gives back numbers that JavaScript would round', async () => {
    const box = sandbox()
    const extra = '"a":12345678901234567890,"b":[{"c":-0.12345678901234567891},1e400,1.5,"9e999"]'
    await memory(box, ['import', '-'], { input: `{"id":"n","text":"Big",${extra}}` })
    await memory(box, ['edit', 'n', 'Still big'])
    expect(await memory(box, ['export'])).toContain(extra)
    for (const args of [
      ['show', 'n'],
      ['list', '--json'],
    ]) {
      expect((await box.belay(['memory', ...args])).stdout).toMatch(/ 12345678901234567890\b/)
    }
  })

  it('names every bad line and imports none', async () => {
    const box = sandbox()
    const faults = [
      ['{"id":1,"text":"Other"}', 'Line 1 has the id "1" too'],
      ['{"text":"x","at":"01/02/2024"}', 'ambiguous'],
      ['{"text":"x","at":20240102}', 'ambiguous'],
      ['{"text":"x","at":"2024-02-30"}', 'no time'],
      ['{"text":"x","id":12345678901234567890}', 'in quotes'],
      ['{"content":"x"}', '"text" is missing'],
      ['{"text":" "}', 'no text'],
      ['{"text":', 'not valid JSON'],
      ['{"text":"x"},', 'trailing comma'],
      ['[', 'an array'],
      ['x'.repeat(3_000_000), 'over 2 MB'],
    ]
    const input = ['{"id":1,"text":"Good"}', ...faults.map(([line]) => line)].join('\n')
    const { stderr, exitCode } = await box.belay(['memory', 'import', '-'], { input })
    for (const [index, [, cause]] of faults.entries()) {
      expect(stderr).toMatch(new RegExp(`line ${index + 2}: .*${cause}`))
    }
    expect(exitCode).toBe(1)
    expect(await memory(box, ['export'])).toBe('')
  })

  it('says which ids hold other text or were forgotten', async () => {
    const box = sandbox()
    await load(box, { id: 'a', text: 'First' }, { id: 'b', text: 'Second' })
    await memory(box, ['forget', 'b'])
    const said = await load(box, { id: 'a', text: 'Changed' }, { id: 'b', text: 'Second' })
    expect(said).toMatch(/other text.*: a\n.*forgotten.*: b\n/)
    expect(await memory(box, ['list', '--json'])).toMatchObject([{ text: 'First' }])
  })

  it('can be run again after it is killed', async () => {
    const box = sandbox()
    const lines = Array.from({ length: 8000 }, (_, index) => ({ text: `Note ${index}` }))
    const file = box.write('many.jsonl', jsonLines(...lines))
    const options = { cwd: box.project, env: box.env }
    const child = spawn(process.execPath, [box.cli, 'memory', 'import', file], options)
    const closed = once(child, 'close')
    await eventually(() => expect(holding(box, 'Note 1')).not.toEqual([]))
    child.kill('SIGKILL')
    await closed
    await memory(box, ['import', file])
    expect((await memory(box, ['export'])).trim().split('\n')).toHaveLength(lines.length)
  })
})

describe('the files on disk', () => {
  it('keep no byte of a forgotten memory, while the server runs', async () => {
    const box = await wired()
    await startServer(box)
    await new Session(box).learn('checkout_test raced the Redis lock of zanzibarquux.')
    expect(await new Session(box).recall()).toContain('zanzibarquux')
    const [{ id }] = await memory(box, ['list', '--json'])
    await memory(box, ['forget', id])
    expect(holding(box, 'anzibarquu')).toEqual([])
    expect(await new Session(box).recall()).toBe('')
  })

  it('hold no secret, and nor does an export', async () => {
    const box = await wired()
    await startServer(box)
    await new Session(box).learn(`The Redis lock wanted ${TOKEN} to be set.`)
    await memory(box, ['add', `Deploy with ${TOKEN}`])
    await load(box, { id: 'n', text: `Key ${TOKEN}`, session: TOKEN, nested: { [TOKEN]: [TOKEN] } })
    await memory(box, ['edit', 'n', `Now ${TOKEN}`])
    await memory(box, ['export', join(box.belayHome, 'export.jsonl')])
    expect(box.read('.belay/export.jsonl').trim().split('\n')).toHaveLength(3)
    expect(holding(box, TOKEN.slice(4))).toEqual([])
  })

  it.each([0, 8192])('are reported and kept when damaged from byte %i on', async (start) => {
    const box = sandbox()
    await memory(box, ['add', 'Redis holds the lock.'])
    const damaged = readFileSync(join(box.belayHome, 'memory.db')).fill('junk', start)
    const file = box.write('.belay/memory.db', damaged)
    for (const args of [['list'], ['add', 'More'], ['export'], ['backfill']]) {
      const { stderr, exitCode } = await box.belay(['memory', ...args])
      expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/memory\.db.*left as it is/)])
    }
    expect(readFileSync(file).equals(damaged)).toBe(true)
  })
})

describe('superseding', () => {
  it('takes a text or another memory, and makes no circle', async () => {
    const box = sandbox()
    await load(
      box,
      { id: 'xml', text: 'Exports are XML', pinned: true },
      { id: 'csv', text: 'CSV' },
    )
    await memory(box, ['supersede', 'xml', 'Exports are JSON'])
    const [json] = await memory(box, ['list', '--pinned', '--json'])
    expect(json.text).toBe('Exports are JSON')
    await memory(box, ['supersede', 'csv', '--by', json.id])
    expect(await memory(box, ['list', '--json'])).toEqual([json])
    const circle = await box.belay(['memory', 'supersede', json.id, '--by', 'xml'])
    expect(circle.stderr).toContain('itself superseded')
  })
})

describe('forgetting in bulk', () => {
  const ids = async (box) => (await memory(box, ['list', '--json'])).map(({ id }) => id).sort()

  it('goes by session or date, and spares user-wide notes', async () => {
    const box = sandbox()
    await load(
      box,
      { id: 'old', text: 'a', at: '2024-02-29T23:00:00Z' },
      { id: 'mine', text: 'b', session: 's' },
      { id: 'new', text: 'c' },
      { id: 'wide', text: 'd', at: '2020-01-01', userWide: true },
    )
    for (const args of [[], ['new', '--all'], ['--before', '01/02/2024']]) {
      expect((await box.belay(['memory', 'forget', ...args])).exitCode).not.toBe(0)
    }
    await memory(box, ['forget', '--before', '2024-03-01'])
    expect(await ids(box)).toEqual(['mine', 'new', 'wide'])
    await memory(box, ['forget', '--session', 's'])
    expect(await ids(box)).toEqual(['new', 'wide'])
    await memory(box, ['forget', '--all'])
    expect(await ids(box)).toEqual(['wide'])
  })

  it('needs --yes for many, and leaves no word of them or of an open turn', async () => {
    const box = await wired()
    await new Session(box).prompt('Where is the zebracorn kept?')
    await load(box, ...Array.from({ length: 60 }, (_, n) => ({ text: `zebracorn ${n}` })))
    expect((await box.belay(['memory', 'forget', '--all'])).stderr).toMatch(/60 memories.*--yes/)
    expect(await memory(box, ['forget', '--all', '--yes'])).toContain('Forgot 60 memories')
    expect(holding(box, 'zebracorn')).toEqual([])
  })
})
