import { randomUUID } from 'node:crypto'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { drive } from '../../../test/support/builtin.ts'
import { recorder } from '../../../test/support/recorder.ts'
import { DAY_MS, HOUR_MS } from '../../core/time.ts'
import { eraseCapturedText } from '../../sessions/erase.ts'
import { handoff } from './index.ts'

const TASK =
  'Move the ledger tables to the new schema, one at a time, and keep the old views working'
const ask = (prompt) => ['prompt', { prompt }]
const edit = (path) => ['post-tool', { paths: [path] }]
const run = (command, status) => ['post-tool', { command, status }]
const reply = (text) => ['turn-end', { reply: text }]
const plan = (input) => ['post-tool', { kind: 'think', input }]
const BEGUN = [ask(TASK), edit('/project/db/ledger.sql')]
const LIMIT = ['turn-failed', { reason: 'rate-limit' }]
const END = ['session-end', {}]

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }))
afterEach(() => vi.useRealTimers())

function project(options) {
  const { fire, home } = drive(handoff)
  const { record, store, sessions } = recorder(options, home.root)
  async function play(session, events) {
    for (const [name, fields, more] of events) {
      vi.advanceTimersByTime(1000)
      await record(name, { host: 'claude-code', session, ...fields }, more)
    }
  }
  const start = async (fields) =>
    (await fire('session-start', { session: randomUUID(), ...fields })).context
  async function prompt(session) {
    const { context } = await fire('prompt', { host: 'claude-code', session, prompt: 'continue' })
    await play(session, [ask('continue'), reply('Done.')])
    return context
  }
  return { play, start, prompt, store, sessions }
}

test('the next session learns the task, corrections, files, failure and what was left', async () => {
  const { play, start } = project()
  const todos = [
    { content: 'Move accounts', status: 'completed' },
    { content: 'Move entries', status: 'in_progress' },
  ]
  await play('a', [
    ...[ask('What is this repository?'), edit('/project/old.md'), reply('A shop.'), ...BEGUN],
    ['post-tool', { kind: 'read', paths: ['/project/README.md'] }],
    run('make docs', 'failed'),
    ask('No, leave\nthe audit table'),
    ...[plan({ todos }), run('make test', 'failed'), run('make lint', 'failed'), run('make lint')],
    run('grep -r audit db', 'failed'),
    ...[['pre-tool', { command: 'make migrate' }], LIMIT],
  ])
  expect((await start()).split('\n')).toEqual([
    expect.stringContaining('(Claude Code) was cut off by a rate limit just now'),
    `Task: ${TASK}`,
    'Then the user said: No, leave the audit table',
    'Files changed: db/ledger.sql',
    'Last failing command: make test',
    'Last command, outcome unknown: make migrate',
    'Left to do: Move entries',
    'In full: belay handoff --session a',
  ])
})

test.each([
  ['python seed.py', 'python3 seed.py', false],
  ['npm test', 'CI=1 pnpm test --silent 2>&1', false],
  ['pytest tests', 'cd api && uv run pytest -q tests', false],
  ['pytest tests', 'python3 -m pytest tests', false],
  ['make && make test', 'make', true],
  ['npm run test', 'npm run lint', true],
  ['pytest', 'pytest tests/one.py', true],
  ['pytest', 'pip install pytest', true],
  ['pytest', 'pytest --version', true],
  ['npm test', 'npm test | tail', true],
])('after `%s` failed and `%s` worked, the first is named: %j', async (failed, worked, isNamed) => {
  const { play, start } = project()
  await play('a', [...BEGUN, run(failed, 'failed'), run(worked), LIMIT])
  expect((await start()).includes(`Last failing command: ${failed}\n`)).toBe(isNamed)
})

test.each([
  ['an end in mid-turn', [END], 0, 'was cut off in mid-turn'],
  ['no event', [], 0, 'may still be running.*unless the user.*asks you to continue'],
  ['no event for an hour', [], HOUR_MS, 'may have crashed'],
  ['a retry that worked', [LIMIT, ['pre-tool', { command: 'ls' }]], 0, 'may still be running'],
])('%s is named for what it is', async (_, ending, wait, words) => {
  const { play, start } = project()
  await play('a', [...BEGUN, ...ending])
  vi.advanceTimersByTime(wait)
  expect(await start()).toMatch(new RegExp(`${words}.*db/ledger.sql`, 's'))
})

test.each([
  ['a finished turn', [...BEGUN, reply('Done.'), END]],
  ['a prompt that was taken back', [ask(TASK), END]],
  ['a private prompt', [ask(`<private>${TASK}</private>`), edit('/project/a.ts'), END]],
  ['work going on in another worktree', [ask(TASK), edit('/worktrees/b/a.ts')]],
  ['another project', BEGUN.map(([name, fields]) => [name, { ...fields, projectId: '/other' }])],
])('nothing is said of %s', async (_, events) => {
  const { play, start } = project()
  await play('a', events)
  expect(await start()).toBeUndefined()
})

test('nothing is said without consent, after a week, or to a session that is not new', async () => {
  const without = project({ keepsText: false })
  await without.play('a', [...BEGUN, END])
  expect(await without.start()).toBeUndefined()
  const { play, start } = project()
  await play('a', [...BEGUN, END])
  expect(await start({ reason: 'clear' })).toBeUndefined()
  vi.advanceTimersByTime(8 * DAY_MS)
  expect(await start()).toBeUndefined()
})

test('only the next session that does anything is told, however late the first is closed', async () => {
  const { play, start } = project()
  await play('a', [...BEGUN, LIMIT])
  await play('idle', [['session-start', {}], END])
  expect(await start()).toContain(TASK)
  await play('b', [ask('continue'), reply('Done.')])
  await play('a', [[...END, { entries: [{ type: 'CAPTURED', memories: ['m1'] }] }]])
  expect(await start()).toBeUndefined()
})

test('a session that was already open hears once of a rate limit, and of nothing less', async () => {
  const { play, prompt } = project()
  await play('idle', [['session-start', {}]])
  await play('used', [ask('What is this repository?'), reply('A shop.')])
  await play('closed', [...BEGUN, END])
  await play('a', BEGUN)
  expect(await prompt('used')).toBeUndefined()
  await play('a', [LIMIT])
  for (const session of ['used', 'idle']) {
    expect(await prompt(session)).toMatch(/^Another session.*rate limit.*\nTask: Move the ledger/)
    expect(await prompt(session)).toBeUndefined()
  }
  // This one was told as it started.
  await play('new', [['session-start', {}]])
  expect(await prompt('new')).toBeUndefined()
})

test('a short prompt comes with what it answers, also from a session before', async () => {
  const { play, start } = project()
  await play('a', [ask(TASK), reply('Shall I copy or rename?'), ask('rename'), LIMIT])
  expect(await start()).toContain(
    `Asked earlier: ${TASK}\nAnswered: Shall I copy or rename?\nTask: rename`,
  )
  await play('b', [ask('continue'), plan({ plan: [{ step: 'Views', status: 'pending' }] }), LIMIT])
  expect((await start()).split('\n').slice(1, -1)).toEqual([
    `A session before it had already answered: ${TASK}`,
    'An unfinished session before it was asked: rename',
    'Task: continue',
    'Left to do: Views',
  ])
})

test('a to-do list goes with the words of its turn', async () => {
  const { play, store, sessions } = project()
  const todos = plan({ todos: '- [ ] Move entries' })
  const captured = { entries: [{ type: 'CAPTURED', memories: ['m1'] }] }
  await play('a', [
    ask('<private>Hush</private>'),
    todos,
    ask(TASK),
    todos,
    [...reply('Done.'), captured],
  ])
  const lists = async () => {
    const entries = await sessions.entries({ host: 'claude-code', session: 'a' })
    return entries.filter(({ type }) => type === 'RESULT').map(({ text }) => text)
  }
  expect(await lists()).toEqual([undefined, '- [ ] Move entries'])
  eraseCapturedText(store, ['m1'])
  expect(await lists()).toEqual([undefined, undefined])
})
