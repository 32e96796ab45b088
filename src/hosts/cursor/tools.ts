import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import type { ToolDialect, ToolResult } from '../claude-format/decode.ts'
import type { ClaudePayload } from '../claude-format/payload.ts'
import { contentText, otherTools, type ToolTable } from '../tools.ts'

/** The SDK says `file_path`. Users of the editor report `path` too. */
const paths = ['file_path', 'path']

export const TOOLS: ToolTable = {
  Shell: { kind: 'execute', command: 'command' },
  Read: { kind: 'read', paths },
  Write: { kind: 'edit', paths },
  Delete: { kind: 'delete', paths },
  Grep: { kind: 'search', paths },
  List: { kind: 'search', paths },
  ReadLints: { kind: 'search', paths },
  Fetch: { kind: 'fetch' },
  WebFetch: { kind: 'fetch' },
  WebSearch: { kind: 'fetch' },
  ListMcpResources: { kind: 'search' },
  FetchMcpResource: { kind: 'fetch' },
  // A hook is told only how many characters `WriteShellStdin` types.
  ...otherTools('Task', 'WriteShellStdin', 'ComputerUse', 'RecordScreen'),
}

export const TOOL_DIALECT: ToolDialect = { table: TOOLS, findMcp, readResult }

const MCP_PREFIX = 'MCP:'

/** Some events are for one kind of tool. This gives their call as `preToolUse` would give it. */
export function translateCall(native: string, payload: Fields): ClaudePayload {
  const { command, file_path } = payload
  if (native === 'beforeShellExecution') return { tool_name: 'Shell', tool_input: { command } }
  if (native === 'beforeReadFile') return { tool_name: 'Read', tool_input: { file_path } }
  const tool = native === 'beforeMCPExecution' ? text(payload.tool_name) : mcpToolName(payload)
  return tool ? { tool_name: MCP_PREFIX + tool, tool_input: parseIfJson(payload.tool_input) } : {}
}

function findMcp({ payload }: HostEvent): Tool['mcp'] {
  const tool = mcpToolName(payload)
  return tool ? { server: text(payload.mcp_server_name) ?? 'unknown', tool } : undefined
}

function mcpToolName(payload: Fields): string | undefined {
  const name = text(payload.tool_name)
  return name?.startsWith(MCP_PREFIX) ? name.slice(MCP_PREFIX.length) : undefined
}

/** A result is JSON in a string. A command or an MCP tool may report its failure only there. */
function readResult({ native, payload }: HostEvent): ToolResult {
  if (native === 'postToolUseFailure') {
    return { status: 'failed', output: text(payload.error_message) }
  }
  const { output, content, exitCode, isError, error, rejected } = fields(
    parseIfJson(payload.tool_output),
  )
  return {
    status: exitCode || isError || error || rejected ? 'failed' : 'completed',
    output:
      typeof output === 'string'
        ? text(output)
        : (contentText(content) ?? text(payload.tool_output)),
  }
}

export function isBackgroundResult({ tool_output }: Fields): boolean {
  return 'shell_id' in fields(parseIfJson(tool_output))
}

function parseIfJson(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value
  } catch {
    // A hook can still read the text.
    return value
  }
}
