import type { HookEvent } from '../../core/events.ts'
import type {
  Capabilities,
  Decoded,
  HostAnswer,
  HostEvent,
  HostProtocol,
  Reply,
} from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import { decodeClaudeFormat, parseMcpName, type ToolDialect } from '../claude-format/decode.ts'
import { encodeClaudeFormat } from '../claude-format/encode.ts'
import type { ClaudePayload } from '../claude-format/payload.ts'
import type { ToolTable } from '../tools.ts'

const capabilities: Capabilities = {
  'session-start': { native: ['session_start'], effects: [] },
  prompt: { native: ['user_prompt_submit'], effects: [] },
  'pre-tool': {
    native: ['pre_tool_use'],
    effects: ['deny'],
    note: 'A call that Grok cuts short counts as unreadable.',
  },
  'post-tool': { native: ['post_tool_use', 'post_tool_use_failure'], effects: [] },
  'pre-compact': { native: ['pre_compact'], effects: [] },
  'subagent-start': { native: ['subagent_start'], effects: [] },
  'subagent-stop': { native: ['subagent_stop'], effects: ['continue'] },
  'turn-end': { native: ['stop'], effects: ['continue'], note: 'Hooks do not get the prompt.' },
  'session-end': { native: ['session_end'], effects: [] },
}

const TOOLS: ToolTable = {
  run_terminal_command: { kind: 'execute', command: 'command' },
  run_terminal_cmd: { kind: 'execute', command: 'command' },
  monitor: { kind: 'execute', command: 'command', isCommandOptional: true },
  read_file: { kind: 'read', paths: 'target_file' },
  search_replace: { kind: 'edit', paths: 'file_path' },
  write: { kind: 'edit', paths: 'file_path' },
  grep: { kind: 'search', paths: 'path' },
  list_dir: { kind: 'search', paths: 'target_directory' },
  web_fetch: { kind: 'fetch' },
  web_search: { kind: 'fetch' },
}

const TOOL_DIALECT: ToolDialect = {
  table: TOOLS,
  // An MCP tool is named `server__tool`.
  findMcp: ({ payload }) => parseMcpName(`mcp__${text(payload.tool_name)}`),
}

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'characters' },
  decode,
  encode,
  recognise: (payload) => ('workspaceRoot' in payload ? text(payload.hookEventName) : undefined),
  guestOf: ['claude-code', 'cursor'],
  runsClaudeHooks: ['user', 'project'],
  samplePayload,
}

function decode(event: HostEvent): Decoded | undefined {
  const { name, payload } = event
  // Grok fires one more stop as the session closes.
  if (name === 'turn-end' && (payload.reason ?? 'end_turn') !== 'end_turn') return undefined
  if (name === 'pre-tool' && payload.toolInputTruncated === true) {
    throw new Error('its tool input is cut short')
  }
  return {
    ...decodeClaudeFormat({ ...event, payload: translate(payload) }, TOOL_DIALECT),
    workspace: text(payload.workspaceRoot),
    attended: false,
    dedupeKey: text(payload.toolUseId) ?? text(payload.timestamp),
  }
}

function translate(payload: Fields): ClaudePayload {
  return {
    session_id: payload.sessionId,
    cwd: payload.cwd,
    model: payload.modelId,
    prompt_id: payload.promptId,
    agent_id: text(payload.subagentId) ?? payload.subagentType,
    agent_type: payload.subagentType,
    source: payload.source,
    prompt: payload.prompt ?? '',
    trigger: payload.source,
    tool_name: payload.toolName,
    tool_input: payload.toolInput,
    tool_use_id: payload.toolUseId,
    tool_response: payload.toolResult,
    error: payload.error,
    last_assistant_message: payload.lastAssistantMessage,
    stop_hook_active: payload.stopHookActive,
  }
}

function encode(answer: HostAnswer, { native }: Omit<HostEvent, 'payload'>): Reply {
  const supported = { verdict: answer.verdict, continue: answer.continue }
  return encodeClaudeFormat(supported, native, { verdictDecision: 'deny' })
}

function samplePayload(event: HookEvent): Fields {
  return {
    hookEventName: capabilities[event.name]?.native[0],
    sessionId: event.session,
    cwd: event.cwd,
    workspaceRoot: event.cwd,
    ...('prompt' in event && { prompt: event.prompt }),
    ...('reply' in event && { lastAssistantMessage: event.reply }),
    ...('tool' in event && {
      toolName: 'run_terminal_command',
      toolInput: { command: event.tool.command },
    }),
  }
}
