import { expect, it } from 'vitest'
import { runClient } from '../rig/index.ts'
import { sandbox } from '../support/index.ts'

const EVENTS = [
  'session-start',
  'prompt',
  'post-tool',
  'pre-compact',
  'subagent-start',
  'subagent-stop',
  'turn-end',
  'session-end',
]

/** Wires OpenCode to a plugin that logs each event, and answers those listed. */
async function watched(answers) {
  const box = sandbox()
  await box.init('opencode')
  const log = box.write('events', '')
  const hooks = EVENTS.map(
    (name) => `'${name}': (event) => {
      appendFileSync('${log}', JSON.stringify(event) + '\\n')
      return ${answers[name]}
    }`,
  )
  box.hook('watch', `{ ${hooks} }`, "import { appendFileSync } from 'node:fs'")
  return {
    box,
    events: () =>
      box
        .read('events')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    play: (steps, options) =>
      runClient('opencode', { home: box.home, cwd: box.project, prompt: 'Go.', steps, ...options }),
  }
}

it('reports a session with a subagent, a failed tool and a continuation', async () => {
  const { box, events, play } = await watched({
    'session-start': `{ env: { STAGE: 'test' }, message: 'Welcome.' }`,
    'subagent-start': `{ context: 'For the helper.' }`,
    'post-tool': `{ context: 'After ' + event.tool.name }`,
    'turn-end': `{ continue: 'Check the changelog.' }`,
  })
  const prompt = 'Say "when" twice.'
  const helper = { task: 'Help.', steps: [{ shell: 'printenv STAGE > stage' }, { say: 'Helped.' }] }
  const steps = [{ read: 'missing' }, { subagent: helper }, { say: 'One.' }, { say: 'Two.' }]
  const run = await play(steps, { prompt })

  expect(events()).toMatchObject([
    { name: 'session-start', reason: 'new', attended: false, cwd: box.project },
    { name: 'prompt', prompt },
    { name: 'post-tool', status: 'failed' },
    { name: 'subagent-start', agent: { type: 'general' } },
    { name: 'post-tool', status: 'completed', agent: { type: 'general' } },
    { name: 'subagent-stop', reply: 'Helped.' },
    { name: 'post-tool', tool: { name: 'task' } },
    { name: 'turn-end', prompt, reply: 'One.', continued: false },
    { name: 'turn-end', prompt, reply: 'Two.', continued: true },
    { name: 'session-end' },
  ])
  expect(new Set(events().map(({ session }) => session)).size).toBe(1)
  expect(box.read('project/stage')).toBe('test\n')
  expect(run.stderr).toContain('watch: Welcome.')
  expect(run.stdout).toContain('Two.')
  for (const text of ['For the helper.', 'After read', 'After bash', 'Check the changelog.']) {
    expect(run.modelText).toContain(text)
  }
})

it('starts a session again on resume and after a compaction', async () => {
  const { events, play } = await watched({
    'session-start': `{ context: 'Started by ' + event.reason }`,
    'pre-compact': `{ context: 'Keep the plan.' }`,
  })
  await play([])
  const steps = [{ shell: 'true', fillsContext: true }, { say: 'Finished.' }]
  const run = await play(steps, { resume: true })

  const named = (name) => events().filter((event) => event.name === name)
  expect(named('session-start').map(({ reason }) => reason)).toEqual(['new', 'resume', 'compact'])
  expect(named('pre-compact')).toMatchObject([{ trigger: 'auto' }])
  expect(named('turn-end').map(({ reply }) => reply)).toEqual(['Done.', 'Finished.'])
  expect(run.modelSaw('Keep the plan.')).toBe(true)
  expect(JSON.stringify(run.requests.at(-1))).toContain('Started by compact')
})

it('blocks a prompt, and says why', async () => {
  const { play } = await watched({ prompt: `{ decision: 'block', reason: 'Not today.' }` })
  const run = await play([])
  expect(run.mainRequests).toBe(0)
  expect(run.stderr).toContain('Not today.')
})
