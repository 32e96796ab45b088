import type { Capabilities, HostProtocol } from '../../core/host.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { decodeInProcess, encodeInProcess } from '../in-process/codec.ts'
import { findMcp, TOOLS } from './tools.ts'

/** Cline has four hooks for all these events, so what follows a dot is Belay's own. */
const capabilities: Capabilities = {
  'session-start': {
    native: ['beforeRun.first'],
    effects: ['context'],
    note: 'fires with the first prompt, and not again after a compaction',
  },
  prompt: {
    native: ['beforeRun'],
    effects: ['context', 'block'],
    note: 'a blocked prompt stays in Cline's own copy of the session, which Cline may have the model summarise at a compaction',
  },
  'pre-tool': {
    native: ['beforeTool'],
    effects: ['context', 'deny', 'command'],
    note: 'does not see a file attached to a prompt; nothing tells whether a person is there to ask',
  },
  'post-tool': {
    native: ['afterTool', 'afterTool.failure'],
    effects: ['context', 'output'],
    note: '`output` applies only if the hooks answer within 2 s',
  },
  'subagent-start': { native: ['beforeRun.child'], effects: ['context'] },
  'subagent-stop': { native: ['afterRun.child'], effects: [] },
  'turn-end': {
    native: ['afterRun'],
    effects: ['continue'],
    note: 'a headless run exits before it takes up a continuation',
  },
  'turn-failed': { native: ['afterRun.failure'], effects: [] },
  'session-end': {
    native: ['dispose'],
    effects: [],
    note: 'also at a switch between Plan and Act, and after half an hour of idleness; the next prompt then resumes the session',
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
