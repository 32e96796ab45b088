import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { fields, list, text } from '../../core/json.ts'
import type { ToolDialect, ToolResult } from '../claude-format/decode.ts'
import { contentText, otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  bash: { kind: 'execute', command: 'command', cwd: 'workdir' },
  read: { kind: 'read', paths: 'filePath' },
  write: { kind: 'edit', paths: 'filePath' },
  edit: { kind: 'edit', paths: 'filePath' },
  apply_patch: { kind: 'edit', patch: 'patchText' },
  grep: { kind: 'search', paths: 'path' },
  glob: { kind: 'search', paths: 'path' },
  webfetch: { kind: 'fetch' },
  websearch: { kind: 'fetch' },
  todowrite: { kind: 'think' },
  plan_enter: { kind: 'switch_mode' },
  plan_exit: { kind: 'switch_mode' },
  // The `command` of a task is the slash command that started it.
  ...otherTools('task', 'skill', 'question', 'lsp'),
}

export function toolDialect(table: ToolTable): ToolDialect {
  return { table, findMcp: (event) => findMcp(table, event), readResult }
}

/** An MCP tool is named `server_tool`, and either half may hold underscores of its own. */
function findMcp(table: ToolTable, { payload }: HostEvent): Tool['mcp'] {
  const name = text(payload.tool_name) ?? ''
  if (Object.hasOwn(table, name)) return undefined
  const [server] = list(fields(payload.belay).mcpServers)
    .flatMap((each) => text(each) ?? [])
    .filter((each) => name.startsWith(`${each.replace(/[^\w-]/g, '_')}_`))
    .sort((one, other) => other.length - one.length)
  return server ? { server, tool: name.slice(server.length + 1) } : undefined
}

function readResult({ payload }: HostEvent, tool: Tool): ToolResult {
  const { output, content, isError, metadata } = fields(payload.tool_response)
  const exitedBadly = tool.name === 'bash' && fields(metadata).exit !== 0
  const hasFailed = exitedBadly || isError || fields(payload.belay).failed
  return {
    status: hasFailed ? 'failed' : 'completed',
    output: text(output) ?? contentText(content),
  }
}
