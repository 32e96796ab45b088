import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { play, watch, wired } from './play.ts'

const DENY = `{ 'pre-tool': () => ({ decision: 'deny', reason: 'Not today.' }) }`
const SHELL = { shell: 'echo ran > ran' }

it("keeps a subagent in its parent's session, and continues it once", async () => {
  const box = await wired('copilot')
  const seen = watch(box, ['prompt', 'pre-tool', 'subagent-start', 'subagent-stop', 'turn-end'])
  box.hook(
    'coach',
    `{ 'subagent-start': () => ({ context: 'Be brief.' }),
       'subagent-stop': () => ({ continue: 'Look again.' }) }`,
  )
  const steps = [SHELL, { say: 'One.' }, { say: 'Two.' }, { say: 'Three.' }]
  const run = await play(box, 'copilot', [{ subagent: { task: 'Help.', steps } }, { say: 'End.' }])

  expect(run.modelText).toContain('Be brief.')
  expect(run.modelText).toContain('Look again.')
  expect(run.unplayed).toEqual([{ say: 'Three.' }])
  expect(seen().map(({ name, agent }) => (agent ? `${name} inside` : name))).toEqual([
    'prompt',
    'pre-tool',
    'subagent-start inside',
    'pre-tool inside',
    'subagent-stop inside',
    'subagent-stop inside',
    'turn-end',
  ])
  expect(new Set(seen().map(({ session }) => session)).size).toBe(1)
  expect(seen().at(-1)).toMatchObject({ prompt: 'Go.', reply: 'End.' })
})

it.each([[['claude-code']], [['claude-code', 'copilot']]])(
  "is answered once and as itself through Claude's entries in a repository, with %j wired",
  async (hosts) => {
    const box = await wired(...hosts)
    box.write('project/.claude/settings.json', box.read('.claude/settings.json'))
    const seen = watch(box, ['prompt', 'post-tool', 'turn-end'])
    box.hook('no', DENY.replace('() =>', "({ tool }) => tool.kind === 'edit' ? undefined :"))
    const run = await play(box, 'copilot', [SHELL, { write: { path: 'a', content: 'a' } }])

    expect(existsSync(join(box.project, 'ran'))).toBe(false)
    expect(run.modelSaw('Not today.')).toBe(true)
    expect(seen()).toMatchObject([
      { host: 'copilot', name: 'prompt' },
      { host: 'copilot', name: 'post-tool', tool: { paths: [join(box.project, 'a')] } },
      { host: 'copilot', name: 'turn-end' },
    ])
  },
)

it('denies a call though a start-up file greets every shell', async () => {
  const box = await wired('copilot')
  box.hook('no', DENY)
  const env = { BASH_ENV: box.write('greeting', 'echo Welcome') }
  const run = await play(box, 'copilot', [SHELL], { env })
  expect(run.unplayed).toEqual([])
  expect(existsSync(join(box.project, 'ran'))).toBe(false)
})
