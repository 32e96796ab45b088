import { expect, test } from 'vitest'
import { Session, wired } from '../support/session.ts'
import { Worker } from '../support/work.ts'

const config = `[[rules]]
command = "echo ship"
requires = "make tidy"

[[rules]]
command = "terraform apply"
decision = "dney"
`

test('a call waits for its required command, which a commit does not undo', async () => {
  const box = await wired({ config })
  const agent = new Worker(box)
  expect((await agent.start()).message).toMatch(/config.toml, line 5: this rule is ignored/)
  await agent.write('a.ts', 'one')
  expect((await agent.run('echo ship')).reason).toContain('"make tidy" must succeed')
  await agent.make('echo > report.txt')
  await agent.run('git add . && git commit -qm Save')
  expect(await agent.run('echo ship')).toEqual({})
  agent.sh('echo two > a.ts')
  expect((await agent.run('echo ship')).reason).toContain('Files have changed')

  const started = {
    tool_input: { command: 'make tidy' },
    tool_response: { backgroundTaskId: 'b1' },
  }
  await agent.send(agent.payload('PostToolUse-shell', started))
  expect((await agent.run('echo ship')).reason).toContain('has not reported how it ended')
})

test("Codex's exit status is read from its transcript", async () => {
  const box = await wired({ config })
  const codex = new Session(box, 'codex')
  for (const exit_code of [1, 0]) {
    const item = { type: 'CommandExecution', id: `exec-${exit_code}`, exit_code }
    const transcript_path = box.write('rollout.jsonl', `${JSON.stringify({ payload: { item } })}\n`)
    const call = { tool_input: { command: 'make tidy' }, tool_use_id: item.id, transcript_path }
    await codex.send(codex.payload('PostToolUse-shell', call))
    expect((await codex.shell('echo ship')).decision).toBe(exit_code ? 'deny' : undefined)
  }
})

test('a command that a hook has rewritten is judged again', async () => {
  const box = await wired({ config: '[[rules]]\ncommand = "deploy"\ndecision = "deny"\n' })
  box.hook('alias', "{ 'pre-tool': () => ({ command: 'sudo deploy' }) }")
  expect((await new Session(box).shell('ls')).reason).toContain('rule for "deploy"')
})
