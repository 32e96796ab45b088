import type { Tool } from '../../core/events.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { type Call, describeTool, type ToolTable } from '../tools.ts'

const UNKNOWN_SERVER = 'unknown'

/** The documentation does not say what a file tool calls its path, and both names are reported. */
function toolsFor(input: unknown): ToolTable {
  const paths = 'file_path' in fields(input) ? 'file_path' : 'path'
  return {
    Shell: { kind: 'execute', command: 'command' },
    Read: { kind: 'read', paths },
    Write: { kind: 'edit', paths },
    Delete: { kind: 'delete', paths },
    Grep: { kind: 'search', paths },
    WebFetch: { kind: 'fetch' },
    WebSearch: { kind: 'fetch' },
  }
}

export function toolOf(native: string, payload: Fields, cwd: string | undefined): Tool {
  const call = callOf(native, payload)
  return describeTool(toolsFor(call.input), { ...call, cwd, id: text(payload.tool_use_id) })
}

/** The events for one sort of tool are put as `preToolUse` would put the same call. */
function callOf(native: string, payload: Fields): Omit<Call, 'cwd'> {
  const { tool_name: name, tool_input: input, command, file_path } = payload
  if (native === 'beforeShellExecution') return { name: 'Shell', input: { command } }
  if (native === 'beforeReadFile') return { name: 'Read', input: { file_path } }
  const tool = native === 'beforeMCPExecution' ? text(name) : text(name)?.match(/^MCP:(.+)$/)?.[1]
  if (!tool) return { name, input }
  const server = text(payload.mcp_server_name) ?? UNKNOWN_SERVER
  return { name: `MCP:${tool}`, input: parsedArguments(input), mcp: { server, tool } }
}

function parsedArguments(input: unknown): unknown {
  try {
    return typeof input === 'string' ? JSON.parse(input) : input
  } catch {
    // A hook can still judge the call by its name, and by this text.
    return input
  }
}
