import type { EventData, Tool } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import { preCompact, promptOf, sessionStart } from '../occurrence.ts'
import { describeTool, mcpByPrefix, type ToolTable, textOf } from '../tools.ts'

const TOOLS: ToolTable = {
  run_terminal_command: { kind: 'execute', command: 'command' },
  run_terminal_cmd: { kind: 'execute', command: 'command' },
  read_file: { kind: 'read', paths: 'target_file' },
  search_replace: { kind: 'edit', paths: 'file_path' },
  write: { kind: 'edit', paths: 'file_path' },
  grep: { kind: 'search', paths: 'path' },
  list_dir: { kind: 'search', paths: 'target_directory' },
  web_fetch: { kind: 'fetch' },
  web_search: { kind: 'fetch' },
}

export function decode(signal: HostEvent): Decoded | undefined {
  const { name, payload } = signal
  // One more stop comes as the session closes.
  if (name === 'turn-end' && (payload.reason ?? 'end_turn') !== 'end_turn') return undefined
  const type = text(payload.subagentType)
  const id = text(payload.subagentId) ?? type
  return {
    data: occurrenceOf(signal),
    facts: {
      agent: id ? { id, type } : undefined,
      model: text(payload.modelId),
      turn: text(payload.promptId),
    },
    session: text(payload.sessionId),
    cwd: text(payload.cwd),
    workspace: text(payload.workspaceRoot),
    attended: false,
    dedupeKey: text(payload.toolUseId) ?? text(payload.timestamp),
  }
}

function occurrenceOf({ name, native, payload }: HostEvent): EventData {
  switch (name) {
    case 'session-start':
      return sessionStart(payload.source)
    case 'prompt':
      return promptOf(payload.prompt ?? '')
    case 'pre-tool':
      if (payload.toolInputTruncated === true) throw new Error('its tool input is cut short')
      return { name, tool: toolOf(payload) }
    case 'post-tool': {
      const status = native === 'post_tool_use_failure' ? 'failed' : 'completed'
      const output = text(payload.error) ?? textOf(payload.toolResult)
      return { name, tool: toolOf(payload), status, output }
    }
    case 'pre-compact':
      return preCompact(payload.source)
    case 'turn-end':
    case 'subagent-stop': {
      const continued = payload.stopHookActive === true
      return { name, reply: text(payload.lastAssistantMessage), continued }
    }
    case 'cd':
      throw new Error('Grok reports no change of folder')
    default:
      return { name }
  }
}

function toolOf({ toolName, toolInput, toolUseId, cwd }: Fields): Tool {
  return describeTool(TOOLS, {
    name: toolName,
    input: toolInput,
    cwd: text(cwd),
    id: text(toolUseId),
    // An MCP tool is named `server__tool`.
    mcp: mcpByPrefix(`mcp__${text(toolName)}`),
  })
}
