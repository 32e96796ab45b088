import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TOO_LATE } from '../../src/hosts/cline/client/calls.ts'
import { play, watch, wired } from './play.ts'

// What is particular to Cline.

const call = (name, input) => ({ call: { name, input } })
const exists = (box, ...paths) => paths.map((path) => existsSync(`${box.project}/${path}`))

test('the guard judges each command and each file of a call', async () => {
  const box = await wired('cline')
  box.write('project/src/draft.ts', 'a day of work')
  const paths = [box.write('project/notes.txt', 'One.'), box.write('.ssh/id_rsa', 'not-a-key')]
  const seen = watch(box, ['post-tool'])
  const run = await play(box, 'cline', [
    call('run_commands', { commands: ['touch one', 'rm -rf src'] }),
    call('run_commands', { command: 'rm', args: ['-rf', 'src'] }),
    call('run_commands', { commands: ["sh <<'END'", 'cd src', 'rm draft.ts', 'END'] }),
    call('read_files', { paths }),
    call('run_commands', { commands: ['exit 3'] }),
  ])
  expect(exists(box, 'one', 'src/draft.ts')).toEqual([true, true])
  expect(run.modelSaw('Command 2 of 2 did not run.')).toBe(true)
  expect(run.modelSaw('not-a-key')).toBe(false)
  expect(seen().map(({ tool, status }) => [tool.command, status])).toEqual([
    ['touch one', 'completed'],
    ['exit 3', 'failed'],
  ])
})

test('hooks that take longer than Cline waits still take effect, and trap nothing', async () => {
  const box = await wired('cline')
  const hooks = `{
    prompt: () => sleep(3500, { context: 'Noted late.' }),
    'pre-tool': ({ tool }) =>
      sleep(3500, tool.command === 'touch no' ? { decision: 'deny', reason: 'Not that.' } : {}),
  }`
  box.hook('slow', hooks, "import { setTimeout as sleep } from 'node:timers/promises'")
  const run = await play(box, 'cline', [{ shell: 'touch no' }, { shell: 'touch yes' }])
  expect(JSON.stringify(run.requests[0])).toContain('Noted late.')
  expect([TOO_LATE, 'Not that.'].map(run.modelSaw)).toEqual([true, true])
  expect(exists(box, 'no', 'yes')).toEqual([false, true])
})

test("a subagent's calls are guarded, and its events are its own", async () => {
  const box = await wired('cline')
  box.write('project/src/draft.ts', 'a day of work')
  const seen = watch(box, ['prompt', 'subagent-start', 'subagent-stop', 'turn-end'])
  const steps = [{ shell: 'rm -rf src' }, { say: 'Stopped.' }]
  await play(box, 'cline', [{ subagent: { task: 'Tidy up.', steps } }])
  expect(exists(box, 'src/draft.ts')).toEqual([true])
  const [{ session }, { agent }] = seen()
  expect(seen()).toMatchObject([
    { name: 'prompt', origin: 'human' },
    { name: 'subagent-start', session, agent: { id: expect.any(String) } },
    { name: 'subagent-stop', session, agent, reply: 'Stopped.' },
    { name: 'turn-end', session },
  ])
})

test('a teammate counts as a subagent', async () => {
  const box = await wired('cline')
  const seen = watch(box, ['prompt', 'subagent-stop', 'turn-end'])
  await play(box, 'cline', [
    call('team_spawn_teammate', { agentId: 'helper', rolePrompt: 'You help.' }),
    call('team_run_task', { agentId: 'helper', task: 'Look around.' }),
    { say: 'Nothing here.' },
  ])
  expect(seen()).toMatchObject([
    { name: 'prompt' },
    { name: 'subagent-stop', reply: 'Nothing here.' },
    { name: 'turn-end', prompt: 'Go.' },
  ])
})

test('belay doctor names a plugin that was switched off in Cline', async () => {
  const box = await wired('cline')
  const disabledPlugins = [`${box.home}/.cline/plugins/belay.js`]
  box.write('.cline/data/settings/global-settings.json', JSON.stringify({ disabledPlugins }))
  const seen = watch(box, ['prompt'])
  await play(box, 'cline', [])
  expect(seen()).toEqual([])
  const { stdout, exitCode } = await box.belay(['doctor'])
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('disabledPlugins')])
})

test('a run in yolo mode is guarded, and its summary is the reply', async () => {
  const box = await wired('cline')
  box.write('project/src/draft.ts', 'a day of work')
  const seen = watch(box, ['turn-end'])
  const submit = call('submit_and_exit', { summary: 'The draft stays.', verified: true })
  await play(box, 'cline', [{ shell: 'rm -rf src' }, submit], { args: ['--yolo'] })
  expect(exists(box, 'src/draft.ts')).toEqual([true])
  expect(seen()).toMatchObject([{ prompt: 'Go.', reply: 'The draft stays.' }])
})

test('a request that fails ends the turn as failed', async () => {
  const box = await wired('cline')
  const seen = watch(box, ['turn-failed', 'turn-end'])
  await play(box, 'cline', [], { failWith: 400, mayFail: true })
  expect(seen()).toMatchObject([{ name: 'turn-failed', reason: 'other' }])
})

test('a blocked prompt never reaches the model: typed when idle, in mid-turn, or before a resume', async () => {
  const box = await wired('cline')
  const answer = `prompt.includes('4711') ? { decision: 'block', reason: 'No codes.' } : undefined`
  box.hook('gate', `{ prompt: ({ prompt }) => ${answer} }`)
  watch(box, ['turn-end'])
  // A spinner is below the last line until the run stops.
  const idleAfter = (text) => ({ waitFor: text + '\n'.repeat(5) })
  const terminal = [
    { waitForFile: `${box.home}/events` },
    idleAfter('Hello.'),
    { send: 'The code is 4711.' },
    idleAfter('4711.'),
    { send: 'Never mind.' },
    { waitForFile: box.write('started', '') },
    { send: 'Or try 47110.' },
    { waitFor: 'to steer' },
    { press: 'Enter' },
    { waitFor: 'As you wish.' },
    idleAfter('As you wish.'),
  ]
  const steps = [{ say: 'Hello.' }, { shell: 'echo > ~/started; sleep 5' }, { say: 'As you wish.' }]
  const run = await play(box, 'cline', steps, { terminal, mayFail: true })
  expect(['4711', 'No codes.', 'Never mind.'].map(run.modelSaw)).toEqual([false, true, true])

  const resumed = await play(box, 'cline', [{ say: 'Back again.' }], {
    resume: true,
    terminal: [{ waitFor: 'As you wish.' }, { send: 'Go on.' }, { waitFor: 'Back again.' }],
    mayFail: true,
  })
  expect(JSON.stringify(resumed.requests.at(-1)).match(/4711|blocked here/g)).toEqual([
    'blocked here',
    'blocked here',
  ])
})
