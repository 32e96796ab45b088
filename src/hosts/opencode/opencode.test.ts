import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { eventNameOf } from '../../core/host.ts'
import { opencode } from './index.ts'
import { withoutRunQuotes } from './prompt.ts'

function decode(recording, changes = {}) {
  const file = new URL(
    `../../../test/fixtures/payloads/opencode/${recording}.json`,
    import.meta.url,
  )
  const payload = { ...JSON.parse(readFileSync(file)), ...changes }
  const native = recording.replace(/^event\.|-.*/g, '')
  return opencode.protocol.decode({ native, name: eventNameOf(opencode, native), payload, env: {} })
}

it.each([
  ['event.session.created', { name: 'session-start', reason: 'new' }],
  ['event.session.compacted', { name: 'session-start', reason: 'compact' }],
  ['event.session.created-subagent', { name: 'subagent-start' }],
  ['event.session.idle', { name: 'turn-end', continued: false }],
  ['chat.message', { prompt: 'Make a marker, write, edit and read notes.txt, then save a note.' }],
  [
    'tool.execute.before-shell',
    { tool: { kind: 'execute', command: 'touch marker && echo made' } },
  ],
  ['tool.execute.before-edit', { tool: { kind: 'edit', paths: ['/home/user/project/notes.txt'] } }],
  ['tool.execute.after-shell', { status: 'completed' }],
  ['tool.execute.after-shell-failed', { status: 'failed' }],
  ['tool.execute.after-mcp', { output: 'saved {"text":"hello"}' }],
  ['experimental.session.compacting', { name: 'pre-compact' }],
  ['dispose', { name: 'session-end' }],
])('decodes %s as recorded', (recording, data) => {
  expect(decode(recording).data).toMatchObject(data)
})

it("finds a patch's files, whatever an MCP server is called", () => {
  const belay = { directory: '/p', mcpServers: ['apply'] }
  const { tool } = decode('tool.execute.before-patch', { belay }).data
  expect(tool).toMatchObject({ kind: 'edit', paths: ['/p/p.txt'], mcp: undefined })
})

it('gives an MCP tool to the server with the longest name that fits', () => {
  const belay = { mcpServers: ['tiny', 'tiny.save', 'other'] }
  const { tool } = decode('tool.execute.before-mcp', { belay }).data
  expect(tool.mcp).toEqual({ server: 'tiny.save', tool: 'note' })
})

it('places a shell call in the folder that it names', () => {
  const output = { args: { command: 'ls', workdir: '../q' } }
  const decoded = decode('tool.execute.before-shell', { output, belay: { directory: '/p' } })
  expect(decoded).toMatchObject({ cwd: '/q', workspace: '/p' })
})

it('keeps the quotes that a person typed', () => {
  expect(decode('chat.message', { belay: { attended: true } }).data.prompt).toMatch(/^".*"$/)
})

it('undoes the quoting of any argument to run', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom('', '\n"piped"'), (start, piped) => {
      const argument = `${start} end`
      const quoted = `"${argument.replaceAll('"', '\\"')}"`
      expect(withoutRunQuotes(quoted + piped)).toBe(argument + piped)
    }),
  )
})
