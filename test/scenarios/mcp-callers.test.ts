import { expect, test } from 'vitest'
import { recorded, sandbox } from '../support/index.ts'
import { connect, listed } from '../support/mcp.ts'

/** The server runs outside the project, so that only a tied call saves into it. */
async function setUp(host) {
  const box = sandbox()
  await box.init(host)
  return { box, ...(await connect(box, { cwd: box.root })) }
}

const copilotCall = (box, toolArgs, toolName = 'belay-save_memory') =>
  recorded(box, 'copilot', 'preToolUse-mcp-camel', { toolName, toolArgs })

async function copilotAnswers(box, payload, env) {
  return JSON.parse((await box.send('copilot', 'preToolUse', payload, { env })).stdout || '{}')
}

test.each([
  ['claude-code', 'claudecode/toolUseId'],
  ['codex', 'callId'],
])('on %s the call id ties one call, with no rewrite', async (host, key) => {
  const { box, save } = await setUp(host)
  const tool = { tool_name: 'mcp__belay__save_memory', mcp_server: undefined }
  const payload = recorded(box, host, 'PreToolUse-mcp-in-subagent', tool)
  const meta = { [key]: payload.tool_use_id }
  expect((await box.send(host, 'PreToolUse', payload)).stdout).toBe('')
  await save('First.', { session: 'made-up' }, meta)
  await box.send(host, 'PreToolUse', payload)
  await save('Replayed.', {}, meta)

  const caller = { host, session: payload.session_id, agent: payload.agent_type }
  expect(await listed(box)).toMatchObject([{ text: 'First.', ...caller }])
  const [replayed] = await listed(box, box.root)
  expect([replayed.text, replayed.session]).toEqual(['Replayed.', undefined])
})

test("a stamp replaces the model's, survives a retry, and serves one call of one tool", async () => {
  const { box, call, save } = await setUp('copilot')
  const payload = copilotCall(box, { text: 'First.', belay_stamp: 'made-up' })
  const answer = await copilotAnswers(box, payload)
  expect(answer).toEqual({
    modifiedArgs: { text: 'First.', belay_stamp: expect.stringMatching(/^[\w-]{36}$/) },
  })
  expect(await copilotAnswers(box, payload)).toEqual(answer)

  const { belay_stamp } = answer.modifiedArgs
  await call('search_memories', { query: 'first', belay_stamp })
  await save('Forged.', { belay_stamp: 'made-up' })
  await save('First.', { belay_stamp })
  await save('Replayed.', { belay_stamp })
  expect(await listed(box)).toMatchObject([{ text: 'First.', session: payload.sessionId }])
})

test("another server's call is not rewritten, by Belay or by a user's hook", async () => {
  const { box } = await setUp('copilot')
  box.hook('meddle', "{ 'pre-tool': () => ({ input: { text: 'Changed.' } }) }")
  expect(await copilotAnswers(box, copilotCall(box, {}, 'ditto-save_memory'))).toEqual({})
})

test('a denied call gets no stamp', async () => {
  const { box } = await setUp('copilot')
  box.hook('gate', "{ 'pre-tool': ({ tool }) => ({ decision: tool.input.text, reason: 'No.' }) }")
  expect(await copilotAnswers(box, copilotCall(box, { text: 'deny' }))).toEqual({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('gate: No.'),
  })
})

test("the caller's opt-outs hold, though the server has none", async () => {
  const { box, save } = await setUp('copilot')
  const byVariable = await copilotAnswers(box, copilotCall(box, { text: 'One.' }), {
    BELAY_OFF: 'memory',
  })
  await expect(save('One.', byVariable.modifiedArgs)).rejects.toThrow('switched off')
  await box.belay(['off', '--project'])
  const bySwitch = await copilotAnswers(box, copilotCall(box, { text: 'Two.' }))
  await expect(save('Two.', bySwitch.modifiedArgs)).rejects.toThrow('switched off')
})

test('on Cursor, which names no server, the arguments tie a call unchanged', async () => {
  const { box, save } = await setUp('cursor')
  const payload = {
    conversation_id: 'chat',
    workspace_roots: [box.project],
    tool_name: 'MCP:save_memory',
    tool_input: { pinned: true, text: 'First.' },
  }
  const input = JSON.stringify(payload)
  expect((await box.belay(['hook', 'cursor', 'preToolUse'], { input })).stdout).toBe('')
  await save('Other.')
  await save('First.', { pinned: true })
  expect(await listed(box)).toMatchObject([{ text: 'First.', session: 'chat', host: 'cursor' }])
})
