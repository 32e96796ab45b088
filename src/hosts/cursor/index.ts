import { join } from 'node:path'
import type { HookEvent } from '../../core/events.ts'
import {
  type Capabilities,
  type HookCommand,
  type Host,
  type Machine,
  nativeNames,
} from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import type { Wire } from '../../core/wiring.ts'
import { inAccountShell } from '../account-shell.ts'
import { mcpServer } from '../mcp-server.ts'
import { rehearse } from '../rehearse.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { transcript } from './transcript.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['sessionStart'],
    effects: ['context'],
    note: 'not waited for, and only for a new session',
  },
  prompt: { native: ['beforeSubmitPrompt'], effects: ['block'] },
  'pre-tool': {
    native: ['preToolUse'],
    // Each of these repeats a call that `preToolUse` has shown.
    unregistered: ['beforeShellExecution', 'beforeMCPExecution', 'beforeReadFile'],
    effects: ['deny'],
    note: 'the server of an MCP call is `unknown`',
  },
  'post-tool': {
    native: ['postToolUse', 'postToolUseFailure'],
    effects: ['context'],
    note: 'context after a failed call may be ignored',
  },
  'pre-compact': { native: ['preCompact'], effects: ['message'] },
  'subagent-start': { native: ['subagentStart'], effects: [] },
  'subagent-stop': { native: ['subagentStop'], effects: ['continue'] },
  'turn-end': {
    native: ['stop'],
    effects: ['continue'],
    note: 'the prompt and the reply are known only while transcripts are on',
  },
  'session-end': { native: ['sessionEnd'], effects: [] },
}

function configDirectory({ home }: Machine): string {
  return join(home, '.cursor')
}

/** Cursor may pipe the payload into the command's text, so that must be a single command. */
function commandFor(native: string, machine: Machine, entry: HookCommand): string {
  if (machine.platform === 'win32') return entry.powershell(native)
  return inAccountShell(`{ ${entry.command(native)}; }`, machine)
}

function wires(machine: Machine, entry: HookCommand): Wire[] {
  const file = join(configDirectory(machine), 'hooks.json')
  const hooks = nativeNames(capabilities).map(
    (native): Wire => ({
      kind: 'json-item',
      file,
      path: ['hooks', native],
      value: { command: commandFor(native, machine, entry), timeout: entry.timeoutSeconds },
    }),
  )
  return [
    { kind: 'json-property', file, path: ['version'], value: 1, ifAbsent: true },
    ...hooks,
    mcpServer(join(configDirectory(machine), 'mcp.json'), entry.mcp),
  ]
}

/** By the payload alone: another agent started from Cursor inherits its variables. */
function recognise(payload: Fields): string | undefined {
  const isCursors = 'cursor_version' in payload || 'workspace_roots' in payload
  return isCursors ? text(payload.hook_event_name) : undefined
}

function payloadFor(event: HookEvent): Fields {
  return {
    ...rehearse(event, capabilities, 'Shell'),
    conversation_id: event.session,
    workspace_roots: [event.cwd],
  }
}

export const cursor: Host = {
  id: 'cursor',
  title: 'Cursor',
  protocol: {
    capabilities,
    contextCap: { size: 10_000, unit: 'characters' },
    variables: [],
    decode,
    encode,
    callerLink: { by: 'arguments' },
    hooksRunByOthers: true,
    recognise,
    samplePayload: payloadFor,
  },
  install: {
    program: 'cursor-agent',
    shellVariables: ['CURSOR_AGENT'],
    configDirectory,
    wires,
    rejectsJsonWith: [],
    isFromDocs: true,
  },
  transcript,
}
