import type { Capabilities, HostProtocol } from '../../core/host.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { decodeInProcess, encodeInProcess } from '../in-process/codec.ts'
import { withAdviceAsContext } from '../replies.ts'
import { TOOLS } from './tools.ts'

/** pi has one event for a success and a failure, so `.failure` is Belay's own. */
const capabilities: Capabilities = {
  'session-start': { native: ['session_start'], effects: ['context', 'message'] },
  prompt: { native: ['input'], effects: ['context', 'block', 'message'] },
  'pre-tool': {
    native: ['tool_call'],
    effects: ['context', 'deny', 'ask', 'command', 'message'],
    note: 'Hooks do not see a command that you type after `!`.',
  },
  'post-tool': {
    native: ['tool_result', 'tool_result.failure'],
    effects: ['context', 'output', 'message'],
  },
  waiting: {
    native: ['ui_prompt_start'],
    effects: [],
    note: 'It fires only for the dialog of an extension, such as an `ask`. pi itself never asks for permission.',
  },
  'pre-compact': { native: ['session_before_compact'], effects: ['message'] },
  'turn-end': { native: ['agent_before_settle'], effects: ['continue', 'message'] },
  'turn-failed': { native: ['agent_before_settle.failure'], effects: ['message'] },
  'session-end': { native: ['session_shutdown'], effects: [] },
}

export const protocol: HostProtocol = {
  capabilities,
  // pi has no cap of its own. This one gives a plugin the room it has elsewhere.
  contextCap: { size: 10_000, unit: 'characters' },
  decode: (event) => decodeInProcess(event, { table: TOOLS }),
  encode: (answer) => encodeInProcess(withAdviceAsContext(answer)),
  tellsAttendance: true,
  callerLink: { by: 'stamp' },
  samplePayload: (event) => sampleClaudePayload(event, capabilities, 'bash'),
}
