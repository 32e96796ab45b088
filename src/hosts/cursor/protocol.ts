import { resolve } from 'node:path'
import type { Effect } from '../../core/answers.ts'
import type { HookEvent } from '../../core/events.ts'
import type {
  Capabilities,
  Decoded,
  HostAnswer,
  HostEvent,
  HostProtocol,
  Reply,
} from '../../core/host.ts'
import { type Fields, list, text } from '../../core/json.ts'
import { decodeClaudeFormat } from '../claude-format/decode.ts'
import { type ClaudePayload, sampleClaudePayload } from '../claude-format/payload.ts'
import { jsonReply } from '../replies.ts'
import { isBackgroundResult, TOOL_DIALECT, translateCall } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['sessionStart'],
    effects: ['context'],
    note: 'It fires only for a new session, and Cursor may not wait for the answer.',
  },
  prompt: {
    native: ['beforeSubmitPrompt'],
    effects: ['context', 'block'],
    note: "Where Cursor's SDK fires this event itself, it ignores the answer.",
  },
  'pre-tool': {
    native: ['preToolUse'],
    // Each of these repeats a call that `preToolUse` has shown, and takes no context.
    unregistered: ['beforeShellExecution', 'beforeMCPExecution', 'beforeReadFile'],
    effects: ['context', 'deny', 'command'],
    note: 'Cursor does not name the server of an MCP call, so hooks see `unknown`.',
  },
  'post-tool': {
    native: ['postToolUse', 'postToolUseFailure'],
    effects: ['context', 'output'],
    note: 'Only the output of an MCP call can be replaced.',
  },
  'pre-compact': { native: ['preCompact'], effects: ['message'] },
  'subagent-start': { native: ['subagentStart'], effects: [] },
  'subagent-stop': { native: ['subagentStop'], effects: ['continue'] },
  'turn-end': {
    native: ['stop'],
    effects: ['continue'],
    note: "Hooks get the reply only while Cursor's transcripts are on.",
  },
  // It comes as a `stop`, which is registered already.
  'turn-failed': { native: [], effects: [], note: 'The reason is always `other`.' },
  'session-end': { native: ['sessionEnd'], effects: [] },
}

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'characters' },
  decode,
  encode,
  callerLink: { by: 'arguments' },
  hooksRunByOthers: true,
  recognise,
  runsClaudeHooks: ['user', 'project'],
  samplePayload,
}

function decode(event: HostEvent): Decoded | undefined {
  const { payload } = event
  // A turn that was interrupted or failed has not ended, and must not be continued.
  const isCutOff = payload.status === 'aborted' || payload.status === 'error'
  const name = event.name === 'turn-end' && isCutOff ? 'turn-failed' : event.name
  // Cursor reports a denied call as a failed one, though it never ran.
  if (payload.failure_type === 'permission_denied') return undefined
  const decoded = decodeClaudeFormat({ ...event, name, payload: translate(event) }, TOOL_DIALECT)
  return {
    ...decoded,
    shell: { inheritsFolder: !text(payload.cwd), isBackground: isBackgroundResult(payload) },
    workspace: readWorkspace(payload),
    // No payload says whether a person is there.
    attended: false,
    lacks: findLacking(event.native, decoded),
  }
}

function findLacking(native: string, { data }: Decoded): Effect[] {
  if (native === 'preToolUse') return []
  const isMcpResult = native === 'postToolUse' && 'tool' in data && data.tool.mcp
  return isMcpResult ? [] : ['command', 'output']
}

function translate({ native, payload }: HostEvent): ClaudePayload {
  return {
    ...payload,
    ...translateCall(native, payload),
    session_id: text(payload.conversation_id) ?? payload.session_id,
    cwd: readFolder(payload),
    // The SDK gives every turn the conversation's id, so its second stop would pass for a repeat.
    prompt_id:
      payload.generation_id === payload.conversation_id ? undefined : payload.generation_id,
    model: payload.model === 'unknown' ? undefined : payload.model,
    // The end of a subagent may give only its type.
    agent_id: text(payload.subagent_id) ?? payload.subagent_type,
    agent_type: payload.subagent_type,
    error: payload.error_message,
    last_assistant_message: payload.summary,
    stop_hook_active: typeof payload.loop_count === 'number' && payload.loop_count > 0,
  }
}

/** A call's folder is given as the model wrote it, so it may be empty or relative. */
function readFolder(payload: Fields): string | undefined {
  const workspace = readWorkspace(payload)
  const folder = text(payload.cwd)
  return workspace && folder ? resolve(workspace, folder) : (folder ?? workspace)
}

/** On Windows a root is written as in a URL: `/c:/project`. */
function readWorkspace(payload: Fields): string | undefined {
  return text(list(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '')
}

/** Cursor's output shares no field with Claude Code's. */
function encode({
  verdict,
  context,
  continue: followUp,
  input,
  output,
  message,
}: HostAnswer): Reply {
  if (!verdict) {
    // No `permission` is given, because `allow` would approve the call.
    return jsonReply({
      additional_context: context,
      followup_message: followUp,
      updated_input: input,
      updated_mcp_tool_output: output,
      user_message: message,
    })
  }
  // At exit code 2 Cursor stops the call or the prompt, and shows the output without parsing it.
  const reason = `${verdict.reason}\n`
  return { stdout: reason, stderr: reason, exitCode: 2 }
}

/** Goes by the payload alone, since an agent that is started from Cursor inherits its variables. */
function recognise(payload: Fields): string | undefined {
  const isFromCursor = 'cursor_version' in payload || 'workspace_roots' in payload
  return isFromCursor ? text(payload.hook_event_name) : undefined
}

function samplePayload(event: HookEvent): Fields {
  return {
    ...sampleClaudePayload(event, capabilities, 'Shell'),
    conversation_id: event.session,
    workspace_roots: [event.cwd],
  }
}
