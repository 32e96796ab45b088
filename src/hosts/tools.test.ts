import { homedir } from 'node:os'
import { expect, it } from 'vitest'
import { sampleEvent } from '../core/sample.ts'
import { GUESTS, HOSTS, hostById } from './index.ts'

/** Puts the call where each host's payloads have it. */
function decodeCall(id, name, input) {
  const { protocol } = hostById(id)
  const payload = {
    ...protocol.samplePayload(sampleEvent('pre-tool', { cwd: '/project', command: 'true' })),
    ...{ tool_name: name, tool_input: input },
    ...{ toolName: name, toolInput: input },
    input: { tool: name, args: input },
  }
  const [native] = protocol.capabilities['pre-tool'].native
  return protocol.decode({ name: 'pre-tool', native, payload, env: {} }).data.tool
}

it.each([
  ['claude-code', 'Monitor', { command: 'rm -rf src' }, 'rm -rf src'],
  ['grok', 'monitor', { command: 'rm -rf src' }, 'rm -rf src'],
  ['codex', 'write_stdin', { chars: 'cd a\rrm -rf src\r' }, 'cd a\nrm -rf src\n'],
  ['copilot', 'write_bash', { input: 'rm -rf src{enter}' }, 'rm -rf src\n'],
  ['copilot', 'write_powershell', { input: 'rm src' }, 'rm src'],
])("finds the command of %s's %s", (id, name, input, command) => {
  expect(decodeCall(id, name, input)).toMatchObject({ kind: 'execute', command })
})

it.each([
  ['claude-code', 'Monitor', { ws: { url: 'wss://example.com' } }],
  ['claude-code', 'mcp__demo__run', { command: 'rm -rf src' }],
  ['kilo', 'background_process', { action: 'list' }],
  ['codex', 'write_stdin', { session_id: 1 }],
  ['opencode', 'task', { command: '/review' }],
])("finds no command in %s's %s %j", (id, name, input) => {
  expect(decodeCall(id, name, input)).toMatchObject({ kind: 'other', command: undefined })
})

it.each([
  ['@.env', '/project/.env'],
  ['~/.ssh/id_rsa', `${homedir()}/.ssh/id_rsa`],
  ['~draft', '/project/~draft'],
  ['file:///project/a%20b', '/project/a b'],
])('reads the path %s as pi does', (path, meant) => {
  expect(decodeCall('pi', 'read', { path }).paths).toEqual([meant])
})

it.each([
  [{ files: [{ path: 'a', start_line: '1' }, { file_path: 'b' }] }],
  [{ paths: ['a', { filePath: 'b' }] }],
  [{ file_paths: ['a', 'b'] }],
  [['a', 'b']],
])("finds each file of Cline's read_files in %j", (input) => {
  expect(decodeCall('cline', 'read_files', input).paths).toEqual(['/project/a', '/project/b'])
})

it.each([...HOSTS, ...GUESTS])(
  'takes an unknown tool of $id for a shell if it has a command',
  ({ id }) => {
    expect(decodeCall(id, 'novel', { command: 'ls' })).toMatchObject({
      kind: 'execute',
      command: 'ls',
    })
    expect(decodeCall(id, 'novel', { command: { verb: 'ls' } }).kind).toBe('other')
  },
)
