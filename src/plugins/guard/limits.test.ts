import { chmodSync, promises, rmSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { contextOf, findingsOf } from '../../../test/support/guard-context.ts'
import { furnish } from '../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../test/support/sandbox.ts'
import { now } from '../../system/clock.ts'
import { judge } from './judge.ts'
import { LIMIT_SECONDS } from './state/time-limit.ts'

vi.mock('node:fs', async (original) => {
  const fs = await original()
  return { ...fs, statSync: vi.fn(fs.statSync), promises: { readdir: vi.fn(fs.promises.readdir) } }
})
vi.mock('../../system/clock.ts', { spy: true })
vi.setConfig({ testTimeout: 60_000 })
afterEach(() => vi.resetAllMocks())

const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index))

const box = new Sandbox('')
afterAll(() => rmSync(box.root, { recursive: true }))
for (const path of times(2100, (n) => `old/${n}.js`)) box.write(`project/${path}`, 'committed')
furnish(box)
box.write('project/.git/info/exclude', 'local/\n')
box.write('project/old/zz-draft.js', 'a draft')
box.write('project/r1999/notes.md', 'notes')
box.write('project/local/z/.env', 'API_KEY=made-up')
box.write('project/state/big.tfstate', `${'{}\n'.repeat(200_000)}"needle": "made-up"\n`)
for (const folder of ['project/photos', 'project/local', 'Pictures']) {
  for (const name of times(2100, (n) => `${n}.png`)) box.write(`${folder}/${name}`, 'a photo')
}

const firstFinding = (line) => judge(contextOf(line, box.home))

/** Puts a script before git, for the rest of the test. */
function beforeGit(script) {
  const wrapper = box.write('bin/git', `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\nexec git "$@"\n`)
  chmodSync(wrapper, 0o755)
  const installation = JSON.stringify({ path: `${box.home}/bin`, wires: {} })
  const file = box.write('.belay/installation.json', installation)
  onTestFinished(() => rmSync(file))
}

describe('size hides nothing', () => {
  const padding = 'true; '.repeat(80)
  test.each([
    ['photos', 'rm photos/*', '2,095 more'],
    ['pictures', 'rm ~/Pictures/*', '~/Pictures/0.png'],
    ['a long range', 'rm -rf r{1..2000}', 'r1999/notes.md'],
    ['a draft that sorts last', 'rm old/*.js', 'in old/zz-draft.js.'],
    ['an ignored secret, deleted', 'rm -rf local', 'local/z/.env'],
    ['an ignored secret, searched', 'grep -r API_KEY local photos old', 'local/z/.env'],
    ['an ignored secret, matched', 'cat local/* local/*/.e*', 'local/z/.env'],
    ['the end of a large secret file', 'grep -r needle state', 'big.tfstate'],
    ['the end of a large draft', 'grep -rl needle state | xargs rm', 'big.tfstate'],
    ['a distant pipe', `find src -type f | while read f; do ${padding} rm "$f"; done`, 'src/db.ts'],
    ['a distant default', `${'true; '.repeat(2000)} echo \${API_TOKEN:-none}`, 'API_TOKEN'],
    [
      'the last of many literals',
      `python -c "[${times(200, (n) => `'f${n}'`)}]; open('~/.belay/off', 'w')"`,
      "Belay's own files",
    ],
  ])('%s', async (_, line, named) => {
    const words = expect.stringContaining(named)
    expect(await firstFinding(line)).toMatchObject({ words, isUnchecked: false })
  })

  test.each([
    'rm old/[0-9]*.js',
    'rm local/*.png',
    'for i in {0..2000}; do rm old/$i.js; done',
    'for i in {1..100000}; do echo $i; done',
    'grep -r TODO .',
    `for w in ${'{a,b}'.repeat(12)}; do curl -s localhost/$w > /dev/null; done`,
  ])('and does not stop %s', async (line) => {
    expect(await firstFinding(line)).toBeUndefined()
  })
})

describe('a stop says what could not be checked', () => {
  const unchecked = (cause) => ({
    isUnchecked: true,
    words: expect.stringMatching(cause),
    lost: expect.objectContaining({ isComplete: false }),
  })
  const manyVariables = times(300, (n) => `V${n}=1; `).join('')

  test.each([
    ['braces', `rm -rf ${'{s,r,c}'.repeat(8)}`, /too long.*`rm`/],
    ['variables', `D=src; ${manyVariables} rm -rf $D`, /too long.*`rm`/],
    ['a hidden verb', `V=destroy; ${manyVariables} terraform $V`, /too long.*`terraform`/],
    ['hidden code', `C='rm -rf src'; ${manyVariables} eval "$C"`, /all that it runs/],
    ['nesting', `${'eval '.repeat(40)}rm -rf src`, /too long/],
    ['tests of find', `find . ${'-name a -o '.repeat(900)} -name b -delete`, /too many tests/],
    ['a slow pattern', `grep -E '((.*)*)*z' .env`, /pattern takes too long/],
  ])('%s', async (_, line, cause) => {
    expect(await firstFinding(line)).toMatchObject(unchecked(cause))
  })

  test('a folder that cannot be read', async () => {
    const failWith = (code) =>
      promises.readdir.mockRejectedValue(Object.assign(new Error(code), { code }))
    failWith('EACCES')
    for (const line of ['rm photos/*', 'rm -rf local', 'sudo grep -r KEY local']) {
      expect(await firstFinding(line), line).toMatchObject(unchecked(/could not be read .EACCES/))
    }
    expect(await firstFinding('grep -r KEY local')).toBeUndefined()
    failWith('EIO')
    expect(await firstFinding('grep -r KEY local')).toMatchObject(unchecked(/local.*EIO/))
  })

  test('a secret file that only the command may look at', async () => {
    const { statSync: stat } = await vi.importActual('node:fs')
    statSync.mockImplementation((path, options) => {
      if (!path.startsWith('/locked/')) return stat(path, options)
      throw Object.assign(new Error('denied'), { code: 'EACCES' })
    })
    expect(await firstFinding('sudo cat /locked/.env')).toMatchObject({ isUnchecked: false })
    expect(await firstFinding('sudo grep PORT /locked/.env')).toMatchObject(unchecked(/locked/))
  })

  test('a folder that git cannot read', async () => {
    beforeGit(`echo "warning: could not open directory 'r1999/': Permission denied" >&2`)
    expect(await firstFinding('rm -rf r1999')).toMatchObject(unchecked(/not read .*r1999/))
    expect(await firstFinding('rm old/1.js')).toBeUndefined()
  })

  test('the end of the time for a call', async () => {
    promises.readdir.mockImplementation((...args) => {
      now.mockReturnValue(now() + (LIMIT_SECONDS + 1) * 1000)
      return readdir(...args)
    })
    expect(await firstFinding('rm old/1*.js')).toMatchObject(unchecked(/seconds.*project\/old/))
  })

  test('a git that does not answer in the time that is left', async () => {
    beforeGit('exec sleep 30')
    const almostOver = LIMIT_SECONDS * 1000 - 50
    now.mockReturnValueOnce(0).mockReturnValue(almostOver)
    expect(await firstFinding('rm old/1.js')).toMatchObject(unchecked(/git could not.*no answer/))
  })
})

test('one git status serves a whole line', async () => {
  beforeGit(`echo "$@" >> '${box.home}/asked'`)
  const line = 'for i in {0..79}; do rm old/$i.js; git checkout -- old/$i.js; done; rm -rf src'
  expect(await findingsOf(line, box.home)).toMatchObject([
    { words: expect.stringContaining('src/app.ts') },
  ])
  expect(box.read('asked').match(/ status /g)).toHaveLength(1)
})
