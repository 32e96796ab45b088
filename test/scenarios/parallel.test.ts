import { expect, test } from 'vitest'
import { listening, startServer } from '../support/processes.ts'
import { DENIED, guarded, Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'

const COUNTER = `{
  'pre-tool'(_, { state }) { state.session.update('calls', (calls = 0) => calls + 1) },
  prompt: (_, { state }) => ({ message: String(state.session.get('calls') ?? 0) }),
}`

const times = (count, work) => Promise.all(Array.from({ length: count }, work))

test('fifty events at once, cold and then warm, are each judged and counted once', async () => {
  const box = await guarded()
  box.hook('counter', COUNTER)
  const agent = new Session(box)
  for (const total of [50, 100]) {
    expect(await times(50, () => agent.shell('./deploy'))).toEqual(Array(50).fill(DENIED))
    await listening(box)
    expect(await agent.prompt('Count')).toEqual({ message: `Belay counter: ${total}` })
  }
  expect(await new Session(box).prompt('Count')).toEqual({ message: 'Belay counter: 0' })
})

test.each(WARM_AND_ONE_SHOT)(
  '%s, a hook registered twice has one verdict and one effect',
  async (_, prepared) => {
    const box = await prepared()
    box.hook('counter', COUNTER)
    const agent = new Session(box)
    const payload = agent.shellPayload('./deploy')
    expect(await times(2, () => agent.send(payload))).toEqual([DENIED, DENIED])
    expect(await agent.prompt('Count')).toEqual({ message: 'Belay counter: 1' })
  },
)

test('twenty hooks share one entry and one process, in the order of their files', async () => {
  const box = await wired()
  const names = Array.from({ length: 20 }, (_, index) => `hook-${index + 10}`)
  for (const name of names) {
    box.hook(name, "{ 'pre-tool': () => ({ message: String(process.pid) }) }")
  }
  const { message } = await new Session(box).shell('ls')
  const [pid] = message.match(/\d+$/)
  expect(message.split('\n')).toEqual(names.map((name) => `Belay ${name}: ${pid}`))
  expect(JSON.parse(box.read('.claude/settings.json')).hooks.PreToolUse).toHaveLength(1)
})

test('a hook that is waiting holds up no other session', async () => {
  const box = await wired()
  box.hook(
    'gate',
    `{ async 'pre-tool'({ tool }, { state }) {
    if (tool.command === 'open') return state.user.set('open', true)
    while (!state.user.get('open')) await new Promise((done) => setTimeout(done, 20))
  } }`,
  )
  await startServer(box)
  const commands = ['wait', 'wait', 'open']
  expect(await times(3, (_, at) => new Session(box).shell(commands[at]))).toEqual([{}, {}, {}])
})
