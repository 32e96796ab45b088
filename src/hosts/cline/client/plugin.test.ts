import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { scratch } from '../../../../test/support/scratch.ts'
import { label } from '../../../core/context.ts'
import { TOO_LATE } from './calls.ts'
import { pluginFor } from './plugin.ts'

beforeEach(() => void vi.useFakeTimers().stubEnv('CLINE_DATA_DIR', scratch({})))
afterEach(() => void vi.useRealTimers().unstubAllEnvs())

const said = (text, more) => ({ role: 'user', content: [{ type: 'text', text }], ...more })
const typed = (text) => said(`<user_input mode="act">${text}</user_input>`, { id: text })
const snapshotOf = (...messages) => ({ agentId: 'lead', runId: 'run', messages })
const snapshot = snapshotOf(typed('Go.'))
const deny = (reason) => ({ verdict: { decision: 'deny', reason } })
const after = (seconds, answer) => new Promise((done) => setTimeout(done, seconds * 1000, answer))

function shell(input, toolCallId = 'call') {
  return { snapshot, toolCall: { toolName: 'run_commands', toolCallId }, input }
}

/** Cline, as far as it gives up on a hook after 3 s. */
function start(answer = () => ({})) {
  const sent = []
  async function send(native, payload) {
    sent.push({ native, ...payload })
    return (await answer(native, payload.tool_input?.command ?? payload.prompt)) ?? {}
  }
  const plugin = pluginFor('belay', { send })
  const api = { registerMessageBuilder: vi.fn() }
  plugin.setup(api, { cwd: '/project', session: { sessionId: 'session' } })
  async function call(hook, argument) {
    const result = Promise.race([plugin.hooks[hook](argument), after(2.9, 'timed out')])
    await vi.advanceTimersByTimeAsync(2900)
    return await result
  }
  return { sent, call, build: api.registerMessageBuilder.mock.calls[0][0].build }
}

it.each([
  [{ commands: ['a', 'b'] }, ['a', 'b']],
  [{ commands: 'a' }, ['a']],
  [{ command: 'a' }, ['a']],
  [{ cmd: 'a' }, ['a']],
  [
    ['a', 'b'],
    ['a', 'b'],
  ],
  ['a', ['a']],
  [{ commands: [{ command: 'a; b' }] }, ['a; b']],
  [{ command: 'rm', args: ['my file', 'a;b'] }, ["rm 'my file' 'a;b'"]],
  [{ commands: ["echo '", 'b', "echo '"] }, ["echo '", 'b', "echo '"]],
  [{ commands: ["sh <<'END'", 'a', ' END', 'b'] }, ["sh <<'END'\na\n END", 'b']],
  [{ commands: ['cat <<END', 'a'] }, ['cat <<END', 'a']],
  [{ commands: [{ cmd: 'a' }, 5], command: 'b' }, [undefined, undefined]],
])('checks each command of %j', async (input, commands) => {
  const { sent, call } = start()
  await call('beforeTool', shell(input))
  expect(sent.map(({ tool_input }) => tool_input.command)).toEqual(commands)
})

it('has Cline run nothing but what was checked', async () => {
  const answers = { b: deny('No.'), c: { input: { command: 'd' } } }
  const { call } = start((_, command) => answers[command])
  expect(await call('beforeTool', shell({ commands: ['a', 'b', 'c'], command: 'e' }))).toEqual({
    input: { commands: ['a', 'd'] },
    appendContext:
      'Command 2 of 3 did not run. No.\nThe other commands did run, so do not repeat them.',
  })
})

it('reports no result for a call that it stopped', async () => {
  const { sent, call } = start(() => deny('No.'))
  expect(await call('beforeTool', shell('a'))).toEqual({ skip: true, reason: 'No.' })
  await call('afterTool', { ...shell('a'), result: { output: { error: 'No.' }, isError: true } })
  expect(sent).toHaveLength(1)
})

it.each([
  [{}, { input: { commands: ['a'] } }],
  [deny('No.'), { skip: true, reason: 'No.' }],
])('stops a call in time, and gives a repeat the late answer %j', async (answer, control) => {
  const { sent, call, build } = start(() => after(30, answer))
  expect(await call('beforeTool', shell('a', 'first'))).toEqual({ skip: true, reason: TOO_LATE })
  const repeat = build([]).then(() => call('beforeTool', shell('a', 'second')))
  await vi.advanceTimersByTimeAsync(30_000)
  expect(await repeat).toMatchObject(control)
  expect(sent).toHaveLength(1)
})

it('runs no command of a call while one is unchecked, so that the repeat runs none twice', async () => {
  const { sent, call } = start((_, command) => (command === 'slow' ? after(2.5) : {}))
  const commands = ['quick', 'slow']
  expect(await call('beforeTool', shell(commands))).toEqual({ skip: true, reason: TOO_LATE })
  expect(await call('beforeTool', shell(commands))).toMatchObject({ input: { commands } })
  expect(sent).toHaveLength(2)
})

it('drops a late answer once another call has run', async () => {
  const { call } = start((_, command) => (command === 'slow' ? after(2.5) : {}))
  await call('beforeTool', shell('slow'))
  await call('beforeTool', shell('quick'))
  await call('afterTool', { ...shell('quick'), result: { output: [] } })
  expect(await call('beforeTool', shell('slow'))).toEqual({ skip: true, reason: TOO_LATE })
})

it.each([
  [{ context: 'Noted.' }, [typed('Go.'), said('Noted.')]],
  [{ verdict: { decision: 'block', reason: 'No.' } }, [said('A prompt was blocked here: No.')]],
])("applies a prompt's late answer %j to the request", async (answer, messages) => {
  const { call, build } = start((native) => (native === 'beforeRun' ? after(10, answer) : {}))
  expect(await call('beforeRun', { snapshot })).toEqual({})
  const request = build(snapshot.messages)
  await vi.runAllTimersAsync()
  expect(await request).toEqual(messages)
})

const noCodes = (_, prompt) =>
  prompt?.includes('4711') ? after(10, { verdict: { decision: 'block', reason: 'No.' } }) : {}
const steered = (text, more) => ({ ...typed(text), metadata: { userRunSpan: 0, ...more } })

/** The messages of a request, which have neither ids nor metadata. */
async function requestOf(build, messages) {
  const request = build(messages.map(({ role, content }) => ({ role, content })))
  await vi.runAllTimersAsync()
  return JSON.stringify(await request)
}

it('checks a message that is typed during a run, once', async () => {
  const { sent, call, build } = start(noCodes)
  await call('beforeRun', { snapshot })
  const later = snapshotOf(typed('Go.'), steered('Use 4711.'))
  for (const _ of ['request', 'retry']) await call('beforeModel', { snapshot: later })
  expect(await requestOf(build, later.messages)).toMatch(/Go\..*blocked here: No\./)
  expect(sent.map(({ prompt }) => prompt)).toEqual([undefined, 'Go.', 'Use 4711.'])
})

it.each([
  ["a hook's context", snapshotOf(typed('Go.'), steered('Hi.', { displayRole: 'system' }))],
  ['a message to a teammate', { ...snapshotOf(typed('Go.'), steered('Hi.')), agentId: 'mate' }],
  ['the prompt that began the run', snapshot],
])('does not take %s for one that is typed during a run', async (_, later) => {
  const { sent, call } = start()
  await call('beforeRun', { snapshot })
  await call('beforeModel', { snapshot: later })
  expect(sent.map(({ native }) => native)).toEqual(['beforeRun.first', 'beforeRun'])
})

it('keeps a blocked prompt from the model after a restart', async () => {
  const blocked = { ...typed('Use 4711.'), id: 'first' }
  await start(noCodes).call('beforeRun', { snapshot: snapshotOf(blocked) })
  await vi.runAllTimersAsync()
  const { call, build } = start()
  const resumed = snapshotOf(blocked, typed('Go.'))
  await call('beforeRun', { snapshot: resumed })
  expect(await requestOf(build, resumed.messages)).toMatch(/^[^4]*blocked here[^4]*Go\./)
})

it("does not take a teammate's task for the user's prompt, however it is written", async () => {
  const { sent, call } = start()
  await call('beforeRun', { snapshot })
  await call('beforeRun', { snapshot: { ...snapshot, agentId: 'mate' } })
  expect(sent.at(-1)).toMatchObject({
    native: 'beforeRun.child',
    belay: { session: 'mate', root: 'session' },
  })
})

it("takes neither context nor a continuation for the user's prompt", async () => {
  const { sent, call } = start()
  const messages = [
    typed('<mode_notice>From plan to act.</mode_notice>\nMend it.'),
    said('<user_input>belay pass 0123456789</user_input>', { metadata: { userRunSpan: 0 } }),
    typed(label({ source: 'nag', text: 'Go on.' })),
  ]
  const result = { status: 'completed', outputText: 'Mended.' }
  await call('afterRun', { snapshot: snapshotOf(...messages), result })
  expect(sent).toMatchObject([{ belay: { prompt: 'Mend it.', continued: true } }])
})
