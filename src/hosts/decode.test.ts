import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { label } from '../core/context.ts'
import { nativeEvents } from '../core/host.ts'
import { HOSTS, hostById } from './index.ts'

const folderOf = (id) => new URL(`../../test/fixtures/payloads/${id}/`, import.meta.url)
const payloadOf = (id, name) => JSON.parse(readFileSync(new URL(`${name}.json`, folderOf(id))))

const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: '1' }

function decode(id, recording, changes = {}, env = ATTENDED) {
  const host = hostById(id)
  const payload = { ...payloadOf(id, recording), ...changes }
  const native = payload.hook_event_name
  return host.protocol.decode({ native, name: nativeEvents(host).get(native), payload, env })
}

describe.each(['claude-code', 'codex'])('%s', (id) => {
  const events = nativeEvents(hostById(id))
  const nativeOf = (recording) => payloadOf(id, recording).hook_event_name
  const recordings = readdirSync(folderOf(id))
    .map((file) => file.replace('.json', ''))
    .filter((name) => events.has(nativeOf(name)) && name !== 'SubagentStop-compaction')

  it('has a recording of every event that it registers', () => {
    expect(new Set(recordings.map(nativeOf))).toEqual(new Set(events.keys()))
  })

  it.each(recordings)('decodes %s', (recording) => {
    expect(decode(id, recording)).toMatchObject({
      data: { name: events.get(nativeOf(recording)) },
      session: payloadOf(id, recording).session_id,
      cwd: expect.stringMatching(/^\//),
    })
  })

  it.each([
    ['SessionStart-startup', { reason: 'new' }],
    ['SessionStart-compact', { reason: 'compact' }],
    ['PreCompact-manual', { trigger: 'manual' }],
    ['Stop', { continued: false, reply: expect.any(String) }],
    ['Stop-active', { continued: true }],
    ['PreToolUse-shell', { tool: { kind: 'execute', command: expect.any(String) } }],
    ['PreToolUse-mcp', { tool: { kind: 'other', mcp: { server: 'demo', tool: 'echo' } } }],
  ])('reads %s as the other hosts do', (recording, data) => {
    expect(decode(id, recording).data).toMatchObject(data)
  })

  it('knows a call that a subagent makes', () => {
    const { agent_id } = payloadOf(id, 'PreToolUse-shell-in-subagent')
    expect(decode(id, 'PreToolUse-shell-in-subagent').facts.agent.id).toBe(agent_id)
  })

  it('throws rather than pass a call that it cannot read', () => {
    const tool_input = { command: ['ls'] }
    expect(() => decode(id, 'PreToolUse-shell', { tool_input })).toThrow('not a string')
    expect(() => decode(id, 'PreToolUse-shell', { tool_name: null })).toThrow('names no tool')
  })

  it('takes a tool named like a property of every object for an unknown one', () => {
    const changes = { tool_name: 'constructor', tool_input: {} }
    expect(decode(id, 'PreToolUse-shell', changes).data.tool.kind).toBe('other')
  })
})

it.each([
  ['claude-code', 'PreToolUse-edit', { tool: { paths: ['/home/user/project/a.txt'] } }],
  ['claude-code', 'PreToolUse-mcp-plugin', { tool: { mcp: { server: 'demo', tool: 'echo' } } }],
  ['claude-code', 'PostToolUseFailure-shell', { status: 'failed' }],
  ['codex', 'PreToolUse-apply_patch-update', { tool: { paths: ['/home/user/project/a.txt'] } }],
  ['codex', 'PostToolUse-shell-nonzero-exit', { status: 'unknown' }],
])('reads the details of %s %s', (id, recording, data) => {
  expect(decode(id, recording).data).toMatchObject(data)
})

it('finds every file of a patch, with any line ending', () => {
  const lines = ['*** Update File: a b', '*** Move to: ../c', '+*** Add File: quoted', '']
  const changes = { cwd: '/p/q', tool_input: { command: lines.join('\r\n') } }
  const { tool } = decode('codex', 'PreToolUse-apply_patch-update', changes).data
  expect(tool.paths).toEqual(['/p/q/a b', '/p/c'])
})

it("tells Claude Code's own doings from a person's", () => {
  expect(decode('claude-code', 'SubagentStop-compaction')).toBeUndefined()
  expect(decode('claude-code', 'UserPromptSubmit-task-notification').facts.origin).toBe('automated')
  expect(decode('claude-code', 'UserPromptSubmit').facts.origin).toBe('human')
})

it("tells Qwen Code's prompts from its other requests to the model", () => {
  const prompt = (changes) => decode('qwen', 'UserPromptSubmit-tool-result', changes)
  expect(prompt({})).toBeUndefined()
  expect(prompt({ prompt: label({ source: 'nag', text: 'Go on.' }) })).toBeUndefined()
  expect(prompt({ prompt: 'A task has ended.' }).facts.origin).toBe('automated')
  expect(prompt({ prompt: 'A log', submitted_prompt: '[Pasted Content 5 chars]' })).toMatchObject({
    data: { prompt: 'A log' },
    facts: { origin: undefined },
  })
})

it('suggests the host that a typo resembles', () => {
  expect(HOSTS).toContain(hostById('codex'))
  expect(() => hostById('codx')).toThrow('Did you mean codex?')
})

it.each([
  ['claude-code', 'PermissionRequest', 'PermissionRequest-shell', 'permission'],
  ['claude-code', 'PermissionRequest', 'PermissionRequest-question', 'question'],
  ['claude-code', 'StopFailure', 'StopFailure-rate_limit', 'rate-limit'],
  ['claude-code', 'StopFailure', 'StopFailure', 'other'],
  ['codex', 'PermissionRequest', 'PermissionRequest-shell', 'permission'],
  ['codex', 'Interrupt', 'Interrupt', 'other'],
  ['gemini-cli', 'Notification', 'Notification', 'permission'],
  ['copilot', 'notification', 'notification-camel', 'permission'],
  ['copilot', 'notification', 'notification-question-camel', 'question'],
  ['copilot', 'errorOccurred', 'errorOccurred-rate_limit-camel', 'rate-limit'],
  ['copilot', 'errorOccurred', 'errorOccurred-camel', 'other'],
  ['opencode', 'permission.asked', 'event.permission.asked', 'permission'],
  ['opencode', 'question.asked', 'event.question.asked', 'question'],
  ['opencode', 'session.error', 'event.session.error-rate_limit', 'rate-limit'],
  ['opencode', 'session.error', 'event.session.error', 'other'],
  ['qwen', 'Notification', 'Notification-permission_prompt', 'permission'],
  ['qwen', 'StopFailure', 'StopFailure', 'other'],
  ['kilo', 'permission.asked', 'event.permission.asked', 'permission'],
  ['kilo', 'session.error', 'event.session.error', 'other'],
])('reads why %s waits or failed, at %s in %s', (id, native, recording, reason) => {
  const host = hostById(id)
  const name = nativeEvents(host).get(native)
  const payload = payloadOf(id, recording)
  const { data } = host.protocol.decode({ native, name, payload, env: ATTENDED })
  expect(data).toEqual({ name, reason })
})

it('does not say that Claude Code waits when nobody is there', () => {
  expect(decode('claude-code', 'PermissionRequest-shell', {}, {})).toBeUndefined()
})
