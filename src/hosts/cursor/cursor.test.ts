import { join } from 'node:path'
import { expect, it } from 'vitest'
import { cursorPayload } from '../../../test/support/look-alikes.ts'
import { scratch } from '../../../test/support/scratch.ts'
import { eventNameOf, nativeEvents, SILENCE } from '../../core/host.ts'
import { lastTurn } from '../transcripts.ts'
import { cursor } from './index.ts'

function decode(native, details) {
  const payload = cursorPayload(native, '/project', details)
  return cursor.protocol.decode({ native, name: eventNameOf(cursor, native), payload, env: {} })
}

const call = (tool_name, tool_input) => ({ tool_name, tool_input })
const shell = { kind: 'execute', name: 'Shell', command: 'ls' }

it.each([
  ['preToolUse', call('Shell', { command: 'ls' }), shell],
  ['beforeShellExecution', { command: 'ls', cwd: '' }, shell],
  ['preToolUse', call('Write', { file_path: 'a' }), { kind: 'edit', paths: ['/project/a'] }],
  ['preToolUse', call('Delete', { path: '/b' }), { kind: 'delete', paths: ['/b'] }],
  ['beforeReadFile', { file_path: '/c', content: 'text' }, { kind: 'read', paths: ['/c'] }],
  ['preToolUse', call('MCP:echo', {}), { mcp: { server: 'unknown', tool: 'echo' } }],
  [
    'beforeMCPExecution',
    { ...call('Shell', '{"a":1}'), mcp_server_name: 'demo', command: 'npx demo' },
    { kind: 'other', command: undefined, input: { a: 1 }, mcp: { server: 'demo', tool: 'Shell' } },
  ],
  ['beforeMCPExecution', call('echo', '{"a":'), { input: '{"a":' }],
])('reads the tool of %s %j', (native, details, tool) => {
  expect(decode(native, details).data).toMatchObject({ name: 'pre-tool', tool })
})

it.each([
  ['sessionStart', {}, { name: 'session-start', reason: 'new' }],
  ['beforeSubmitPrompt', { prompt: 'Hi' }, { name: 'prompt', prompt: 'Hi' }],
  [
    'postToolUse',
    { ...call('Task', {}), tool_output: 'ok' },
    { status: 'completed', output: 'ok' },
  ],
  ['postToolUseFailure', { ...call('Task', {}), error_message: 'no' }, { status: 'failed' }],
  ['preCompact', { trigger: 'manual' }, { trigger: 'manual' }],
  ['subagentStop', { summary: 'Found.', loop_count: 0 }, { reply: 'Found.', continued: false }],
  ['stop', { status: 'completed', loop_count: 1 }, { name: 'turn-end', continued: true }],
])('reads %s', (native, details, data) => {
  const where = { session: 'conversation', cwd: '/project' }
  expect(decode(native, details)).toMatchObject({ ...where, data })
})

it.each([
  ['{"output":"hi","exitCode":0}', { status: 'completed', output: 'hi' }],
  ['{"output":"","exitCode":1}', { status: 'failed', output: undefined }],
  ['{"content":[{"type":"text","text":"no"}],"isError":true}', { status: 'failed', output: 'no' }],
  ['{"rejected":true}', { status: 'failed' }],
])('reads the result %s', (tool_output, result) => {
  expect(decode('postToolUse', { ...call('Task', {}), tool_output }).data).toMatchObject(result)
})

it('takes a denied call for no result', () => {
  const denied = { ...call('Task', {}), failure_type: 'permission_denied' }
  expect(decode('postToolUseFailure', denied)).toBeUndefined()
})

it.each([
  ['', '/project'],
  ['sub', '/project/sub'],
  ['/other', '/other'],
])('finds the folder %j', (cwd, folder) => {
  expect(decode('preToolUse', { ...call('Shell', { command: 'ls' }), cwd }).cwd).toBe(folder)
})

it("does not take the conversation's id for a turn's", () => {
  expect(decode('stop', {}).dedupeKey).toBe('generation')
  expect(decode('stop', { generation_id: 'conversation' }).dedupeKey).toBeUndefined()
})

it('takes an interrupted turn for no ending', () => {
  expect(decode('stop', { status: 'aborted', loop_count: 0 }).data).toEqual({
    name: 'turn-failed',
    reason: 'other',
  })
})

it('reads a Windows root', () => {
  expect(decode('sessionStart', { workspace_roots: ['/c:/project'] }).cwd).toBe('c:/project')
})

it('throws rather than pass a command that it cannot read', () => {
  expect(() => decode('beforeShellExecution', {})).toThrow('not a string')
})

it('registers one event before a tool call', () => {
  expect([...nativeEvents(cursor)].filter(([, name]) => name === 'pre-tool')).toHaveLength(1)
})

it('approves nothing', () => {
  expect(cursor.protocol.encode({})).toEqual(SILENCE)
})

it.each(['deny', 'block'])('gives the reason for a %s as plain text', (decision) => {
  const reply = cursor.protocol.encode({ verdict: { decision, reason: 'No.' } })
  expect(reply).toEqual({ stdout: 'No.\n', stderr: 'No.\n', exitCode: 2 })
})

it.each([
  [{ context: 'Fact.' }, { additional_context: 'Fact.' }, 0],
  [{ continue: 'More.' }, { followup_message: 'More.' }, 0],
])('says %j', (answer, document, exitCode) => {
  const reply = cursor.protocol.encode(answer)
  expect([JSON.parse(reply.stdout), reply.exitCode]).toEqual([document, exitCode])
})

it('finds what was typed and the last reply in a transcript', () => {
  const rows = [
    ['user', '<attached_files>a</attached_files>\n<user_query>\nWhy?\n</user_query>'],
    ['assistant', 'Looking.'],
    ['assistant', 'Because.'],
  ].map(([role, text]) => JSON.stringify({ role, message: { content: [{ type: 'text', text }] } }))
  const path = join(scratch({ transcript: rows.join('\n') }), 'transcript')
  expect(lastTurn(cursor.transcript, path)).toMatchObject({ prompt: 'Why?', reply: 'Because.' })
})
