import { expect, it } from 'vitest'
import { grokPayload } from '../../../test/support/look-alikes.ts'
import { eventNameOf } from '../../core/host.ts'
import { grok } from './index.ts'

function decode(native, details) {
  const payload = grokPayload(native, '/project', details)
  return grok.protocol.decode({ native, name: eventNameOf(grok, native), payload, env: {} })
}

it.each([
  ['search_replace', { file_path: 'a' }, { kind: 'edit', paths: ['/project/a'], mcp: undefined }],
  ['demo__echo', {}, { kind: 'other', mcp: { server: 'demo', tool: 'echo' } }],
])('reads a call of %s', (toolName, toolInput, tool) => {
  expect(decode('pre_tool_use', { toolName, toolInput }).data).toMatchObject({ tool })
})

it('throws rather than show a guard half a call', () => {
  const call = { toolName: 'search_replace', toolInput: '{"file', toolInputTruncated: true }
  expect(() => decode('pre_tool_use', call)).toThrow('cut short')
})

it('tells the end of a turn from the stop that closes a session', () => {
  const { data } = decode('stop', { reason: 'end_turn', lastAssistantMessage: 'Done.' })
  expect(data).toEqual({ name: 'turn-end', reply: 'Done.', continued: false })
  expect(decode('stop', { reason: 'shutdown' })).toBeUndefined()
})

it('continues a turn with a block', () => {
  const { stdout } = grok.protocol.encode({ continue: 'More.' }, { native: 'stop' })
  expect(JSON.parse(stdout)).toEqual({ decision: 'block', reason: 'More.' })
})
