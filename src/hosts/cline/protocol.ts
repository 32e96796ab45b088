import type { Capabilities, HostProtocol } from '../../core/host.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { decodeInProcess, encodeInProcess } from '../in-process/codec.ts'
import { findMcp, TOOLS } from './tools.ts'

/** Cline has four hooks for all these events, so what follows a dot is Belay's own. */
const capabilities: Capabilities = {
  'session-start': {
    native: ['beforeRun.first'],
    effects: ['context'],
    note: 'It fires with the first prompt, and not again after a compaction.',
  },
  prompt: {
    native: ['beforeRun'],
    effects: ['context', 'block'],
    note: "A blocked prompt is kept out of each request. It stays in Cline's own copy of the session, so the model may read it when Cline compacts that.",
  },
  'pre-tool': {
    native: ['beforeTool'],
    effects: ['context', 'deny', 'command'],
    note: 'Hooks do not see a file that is attached to a prompt. Cline does not say whether a person is there to ask.',
  },
  'post-tool': {
    native: ['afterTool', 'afterTool.failure'],
    effects: ['context', 'output'],
    note: 'The output is replaced only if the hooks answer within 2 seconds.',
  },
  'subagent-start': { native: ['beforeRun.child'], effects: ['context'] },
  'subagent-stop': { native: ['afterRun.child'], effects: [] },
  'turn-end': {
    native: ['afterRun'],
    effects: ['continue'],
    note: 'A headless run exits before it can continue.',
  },
  'turn-failed': { native: ['afterRun.failure'], effects: [] },
  'session-end': {
    native: ['dispose'],
    effects: [],
    note: 'It also fires at a switch between Plan and Act, and after half an idle hour. The next prompt then resumes the session.',
  },
}

export const protocol: HostProtocol = {
  capabilities,
  // Cline has no cap of its own. This one gives a plugin the room it has elsewhere.
  contextCap: { size: 10_000, unit: 'characters' },
  decode: (event) => decodeInProcess(event, { table: TOOLS, findMcp }),
  encode: encodeInProcess,
  callerLink: { by: 'stamp' },
  samplePayload: (event) => sampleClaudePayload(event, capabilities, 'run_commands'),
}
