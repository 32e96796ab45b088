import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import type { ToolDialect } from '../claude-format/decode.ts'
import type { ClaudePayload } from '../claude-format/payload.ts'
import type { ToolTable } from '../tools.ts'

/** The documentation does not say what a file tool calls its path, and users report both names. */
const paths = ['file_path', 'path']

const TOOLS: ToolTable = {
  Shell: { kind: 'execute', command: 'command' },
  Read: { kind: 'read', paths },
  Write: { kind: 'edit', paths },
  Delete: { kind: 'delete', paths },
  Grep: { kind: 'search', paths },
  WebFetch: { kind: 'fetch' },
  WebSearch: { kind: 'fetch' },
}

export const TOOL_DIALECT: ToolDialect = { table: TOOLS, findMcp }

const MCP_PREFIX = 'MCP:'

/** Some events are for one kind of tool. This gives their call as `preToolUse` would give it. */
export function translateCall(native: string, payload: Fields): ClaudePayload {
  const { command, file_path } = payload
  if (native === 'beforeShellExecution') return { tool_name: 'Shell', tool_input: { command } }
  if (native === 'beforeReadFile') return { tool_name: 'Read', tool_input: { file_path } }
  const tool = native === 'beforeMCPExecution' ? text(payload.tool_name) : mcpToolName(payload)
  return tool
    ? { tool_name: MCP_PREFIX + tool, tool_input: parseArguments(payload.tool_input) }
    : {}
}

function findMcp({ payload }: HostEvent): Tool['mcp'] {
  const tool = mcpToolName(payload)
  return tool ? { server: text(payload.mcp_server_name) ?? 'unknown', tool } : undefined
}

function mcpToolName(payload: Fields): string | undefined {
  const name = text(payload.tool_name)
  return name?.startsWith(MCP_PREFIX) ? name.slice(MCP_PREFIX.length) : undefined
}

function parseArguments(input: unknown): unknown {
  try {
    return typeof input === 'string' ? JSON.parse(input) : input
  } catch {
    // A hook can still judge the call by its name, and by this text.
    return input
  }
}
