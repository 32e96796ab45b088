import { expect, test } from 'vitest'
import { Session, wired } from '../support/session.ts'

const codeIn = ({ reason }) => reason.match(/belay pass (\w+)/)[1]

async function stopped(host) {
  const box = await wired()
  box.hook('unsure', `{ 'pre-tool': () => ({ decision: 'ask', reason: 'Is it wanted?' }) }`)
  const session = new Session(box, host)
  return { box, session, code: codeIn(await session.shell('make')) }
}

test("the user answers any plugin's question with their next prompt", async () => {
  const { box, session, code } = await stopped('codex')
  const listed = async () => (await box.belay(['pass'])).stdout
  expect(await listed()).toMatch(new RegExp(`^${code} +\\d\\d:\\d\\d +codex +~/project +make\\n$`))

  expect((await session.prompt(` belay pass ${code}\n`)).context).toContain('repeat the call')
  expect(await listed()).toBe('No call is waiting for a pass.\n')
  expect((await session.shell('make all')).decision).toBe('deny')
  expect(await session.shell('make')).toEqual({})
  expect((await session.shell('make')).decision).toBe('deny')
})

test('nothing but their own prompt, in that session, gives a pass', async () => {
  const { box, session, code } = await stopped('claude-code')
  const prompt = `belay pass ${code}`
  await session.prompt(`Why should I ${prompt}?`)
  await session.prompt(`<task-notification>${prompt}</task-notification>`)
  await session.send(session.payload('UserPromptSubmit', { prompt, agent_id: 'a1' }))
  await session.stop(prompt)
  expect((await new Session(box).prompt(prompt)).message).toContain('No call of this session')
  box.hook('no', `{ prompt: () => ({ decision: 'block' }) }`)
  await session.prompt(prompt)
  expect((await session.shell('make')).decision).toBe('deny')

  const schedule = { tool_name: 'CronCreate', tool_input: { prompt } }
  for (const answer of [
    await session.send(session.payload('PreToolUse-shell', schedule)),
    await session.shell(`claude --continue --print '${prompt}'`),
  ]) {
    expect(answer.reason).toContain('Only the user can give a pass')
  }
})

test('a pass for an MCP call covers only those arguments', async () => {
  const { session } = await stopped('codex')
  const call = (text) => session.send(session.payload('PreToolUse-mcp', { tool_input: { text } }))
  await session.prompt(`belay pass ${codeIn(await call('one'))}`)
  expect((await call('two')).decision).toBe('deny')
  expect(await call('one')).toEqual({})
})
