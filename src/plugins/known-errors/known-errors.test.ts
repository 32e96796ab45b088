import { randomUUID } from 'node:crypto'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { DAY_MS } from '../../core/time.ts'
import { saveEntries } from '../../projects/registry.ts'
import { KnownErrors } from './errors.ts'
import { knownErrors } from './index.ts'

const CAPTURE = '[memory]\ncapture = true\n'
const NO_PYTHON = ['python seed.py 2>&1', 'Exit code 127\nbash: line 1: python: command not found']
const NO_BUILD = ['npm test', "> vitest\nError: Cannot find module './dist/core.js'"]
const EDIT = { paths: ['/project/a.ts'] }

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }))
afterEach(() => vi.useRealTimers())

function project(settings = CAPTURE) {
  const { fire, home, store } = drive(knownErrors, settings)

  /** Each call is a command that works, a command and its error, or an event's fields. */
  async function session(calls, shared = {}) {
    const id = randomUUID()
    const told = []
    for (const call of calls) {
      let fields = typeof call === 'string' ? { command: call } : call
      if (Array.isArray(call)) fields = { command: call[0], output: call[1], status: 'failed' }
      told.push((await fire('post-tool', { session: id, ...fields, ...shared })).context)
    }
    return told
  }
  const start = async () => (await fire('session-start', { session: randomUUID() })).context
  const stored = (projectId = '/project') => new KnownErrors({ home, store, projectId }).list()
  return { session, start, stored, home }
}

test.each([
  [
    'a like command',
    [NO_PYTHON, 'which python3', 'python3 seed.py | tail -5'],
    'instead',
    'python3 seed.py',
  ],
  [
    'a step before the same command',
    [NO_BUILD, 'ls dist', 'npm run build', 'npm test'],
    'first',
    'npm run build',
  ],
  [
    'a like command that starts',
    [NO_PYTHON, ['python3 seed.py', 'KeyError: 1']],
    'instead',
    'python3 seed.py',
  ],
  [
    'a second guess',
    [NO_PYTHON, ['py seed.py', 'sh: 1: py: not found'], 'python3 seed.py'],
    'instead',
    'python3 seed.py',
  ],
])('%s is learnt as the fix', async (_, calls, kind, fix) => {
  const { session, stored } = project()
  await session(calls)
  expect(stored()).toContainEqual(expect.objectContaining({ kind, fix }))
  expect((await session([calls[0]]))[0]).toContain(`\`${fix}\``)
})

test.each([
  ['an edit', [NO_BUILD, EDIT, 'npm run build', 'npm test']],
  ['a plain retry', [NO_BUILD, 'npm test']],
  ['an unrelated command', [NO_PYTHON, 'make docs']],
  ['a look at the file', [NO_PYTHON, 'cat seed.py']],
  ['force', [['git push origin', 'error: failed to push some refs'], 'git push origin --force']],
  ['one of many steps', [NO_BUILD, 'make a', 'make b', 'make c', 'npm test']],
])('%s is no fix', async (_, calls) => {
  const { session, stored } = project()
  await session(calls)
  expect(stored()).toEqual([])
})

test('an error is told once a session, not to its finder, and not for another error', async () => {
  const { session } = project()
  expect((await session([NO_PYTHON, 'python3 seed.py', NO_PYTHON]))[2]).toBeUndefined()
  const other = ['python seed.py', 'SyntaxError: invalid syntax']
  const again = ['python other.py', 'bash: line 12: python: command not found']
  expect(await session([other, again, again])).toEqual([
    undefined,
    expect.stringContaining('python3'),
    undefined,
  ])
})

test('without an exit status, the output tells', async () => {
  const { session, stored } = project()
  const unknown = { status: 'unknown' }
  await session(
    [['grep -rn found logs', 'logs/a.log:3:bash: x: command not found'], 'grep -rn found log'],
    unknown,
  )
  expect(stored()).toEqual([])
  await session([NO_PYTHON, 'python3 seed.py'], unknown)
  const [told] = await session([{ command: 'python seed.py | tail', output: NO_PYTHON[1] }])
  expect(told).toContain('python3 seed.py')
})

test('an error of three sessions is told at the start, until it has been quiet for a week', async () => {
  const { session, start } = project()
  await session([NO_PYTHON, 'python3 seed.py'])
  await session([NO_PYTHON, NO_PYTHON])
  expect(await start()).toBeUndefined()
  await session([NO_PYTHON])
  expect(await start()).toContain('python3 seed.py')
  vi.advanceTimersByTime(8 * DAY_MS)
  expect(await start()).toBeUndefined()
})

test('nothing is learnt without consent, and nothing told without recall', async () => {
  const silent = project('')
  await silent.session([NO_PYTHON, 'python3 seed.py'])
  expect(silent.stored()).toEqual([])
  const { session } = project(`${CAPTURE}recall = false\n`)
  await session([NO_PYTHON, 'python3 seed.py'])
  expect(await session([NO_PYTHON])).toEqual([undefined])
})

test('secrets are redacted from the command, the error and the fix', async () => {
  const { session, stored } = project()
  const url = 'postgres://app:s3cr3tPassw0rd@db/shop'
  await session([
    [`pgsql ${url} -f seed.sql`, `error: cannot reach ${url}`],
    `psql ${url} -f seed.sql`,
  ])
  expect(stored()).toHaveLength(1)
  expect(JSON.stringify(stored())).not.toContain('s3cr3t')
})

test('errors stay in their project, follow a join, and are bounded', async () => {
  const { session, stored, home } = project()
  await session([NO_PYTHON, 'python3 seed.py'], { projectId: '/other' })
  expect(stored()).toEqual([])
  saveEntries(home, [{ join: '/other', into: '/project' }])
  expect(stored()).toHaveLength(1)
  for (let count = 1; count <= 201; count++) {
    await session([
      ['make everything', `error: no rule ${'z'.repeat(count % 100)}${'y'.repeat(count / 100)}`],
      'gmake everything',
    ])
  }
  expect(stored()).toHaveLength(200)
})
