import type { EventData, Tool } from '../../core/events.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { describeTool, type ToolTable, textOf } from '../tools.ts'

export const SHELL = 'run_shell_command'

export const TOOLS: ToolTable = {
  [SHELL]: { kind: 'execute', command: 'command' },
  read_file: { kind: 'read', paths: 'file_path' },
  read_many_files: { kind: 'read', paths: 'include' },
  write_file: { kind: 'edit', paths: 'file_path' },
  replace: { kind: 'edit', paths: 'file_path' },
  grep_search: { kind: 'search', paths: 'dir_path' },
  glob: { kind: 'search', paths: 'dir_path' },
  list_directory: { kind: 'search', paths: 'dir_path' },
  web_fetch: { kind: 'fetch' },
  google_web_search: { kind: 'fetch' },
  write_todos: { kind: 'think' },
  enter_plan_mode: { kind: 'switch_mode' },
  exit_plan_mode: { kind: 'switch_mode' },
}

const WRAPPER = /^<untrusted_context>\n|\n<\/untrusted_context>$/g
const SHELL_FOOTNOTE = /^(Exit Code|Signal|Background PIDs|Process Group PGID): /
const SHELL_FAILURE = /^(Exit Code|Signal): (?!0$)/

export function toolOf(payload: Fields): Tool {
  const { server_name, tool_name } = fields(payload.mcp_context)
  const [server, tool] = [text(server_name), text(tool_name)]
  return describeTool(TOOLS, {
    name: payload.tool_name,
    input: payload.tool_input,
    cwd: text(payload.cwd),
    mcp: server && tool ? { server, tool } : undefined,
  })
}

export function postTool(payload: Fields): EventData<'post-tool'> {
  const call = { name: 'post-tool', tool: toolOf(payload) } as const
  const { llmContent, error } = fields(payload.tool_response)
  const output = textOf(llmContent)?.replace(WRAPPER, '')
  if (error) return { ...call, status: 'failed', output: text(fields(error).message) ?? output }
  if (call.tool.kind !== 'execute') return { ...call, status: 'completed', output }
  if (!output?.startsWith('Output: ')) return { ...call, status: 'unknown', output }
  return { ...call, ...shellResult(output) }
}

/** How a command ended shows only in the lines that follow its output. */
function shellResult(report: string): { status: 'completed' | 'failed'; output?: string } {
  const lines = report.split('\n')
  const footnotes = lines.splice(lines.findLastIndex((line) => !SHELL_FOOTNOTE.test(line)) + 1)
  return {
    status: footnotes.some((line) => SHELL_FAILURE.test(line)) ? 'failed' : 'completed',
    output: text(lines.join('\n').replace(/^Output: (\(empty\)$)?/, '')),
  }
}
