import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import type { ToolDialect, ToolResult } from '../claude-format/decode.ts'
import { contentText, otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  run_shell_command: { kind: 'execute', command: 'command', cwd: 'dir_path' },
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
  ...otherTools('list_background_processes', 'read_background_output'),
  ...otherTools('invoke_agent', 'complete_task', 'activate_skill', 'update_topic'),
}

export const TOOL_DIALECT: ToolDialect = { table: TOOLS, findMcp, readResult }

const OUTPUT_WRAPPER = /^<untrusted_context>\n|\n<\/untrusted_context>$/g
const SHELL_FOOTER = /^(Exit Code|Signal|Background PIDs|Process Group PGID): /
const SHELL_FAILURE = /^(Exit Code|Signal): (?!0$)/

function findMcp({ payload }: HostEvent): Tool['mcp'] {
  const context = fields(payload.mcp_context)
  const server = text(context.server_name)
  const tool = text(context.tool_name)
  return server && tool ? { server, tool } : undefined
}

function readResult({ payload }: HostEvent, tool: Tool): ToolResult {
  const { llmContent, error } = fields(payload.tool_response)
  const output = contentText(llmContent)?.replace(OUTPUT_WRAPPER, '')
  if (error) return { status: 'failed', output: text(fields(error).message) ?? output }
  if (tool.kind !== 'execute') return { status: 'completed', output }
  return output?.startsWith('Output: ') ? parseShellReport(output) : { status: 'unknown', output }
}

/** How a command ended shows only in the lines that follow its output. */
function parseShellReport(report: string): ToolResult {
  const { lines, footer } = splitReport(report)
  return {
    status: footer.some((line) => SHELL_FAILURE.test(line)) ? 'failed' : 'completed',
    output: text(lines.join('\n').replace(/^Output: (\(empty\)$)?/, '')),
  }
}

function splitReport(report: string): { lines: string[]; footer: string[] } {
  const lines = report.split('\n')
  const footer = lines.splice(lines.findLastIndex((line) => !SHELL_FOOTER.test(line)) + 1)
  return { lines, footer }
}

/** A new output, followed by the lines that say how the command ended. */
export function withEnding(output: string, { tool_response }: Fields): string {
  const report = contentText(fields(tool_response).llmContent)?.replace(OUTPUT_WRAPPER, '')
  return [output, ...splitReport(report ?? '').footer].join('\n')
}
