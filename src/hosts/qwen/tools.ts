import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import type { ToolDialect, ToolResult } from '../claude-format/decode.ts'
import { contentText, otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  run_shell_command: { kind: 'execute', command: 'command', cwd: 'directory' },
  monitor: { kind: 'execute', command: 'command', cwd: 'directory' },
  read_file: { kind: 'read', paths: 'file_path' },
  zoom_image: { kind: 'read', paths: 'file_path' },
  write_file: { kind: 'edit', paths: 'file_path' },
  edit: { kind: 'edit', paths: 'file_path' },
  notebook_edit: { kind: 'edit', paths: 'notebook_path' },
  grep_search: { kind: 'search', paths: 'path' },
  glob: { kind: 'search', paths: 'path' },
  list_directory: { kind: 'search', paths: 'path' },
  web_fetch: { kind: 'fetch' },
  web_search: { kind: 'fetch' },
  todo_write: { kind: 'think' },
  enter_plan_mode: { kind: 'switch_mode' },
  exit_plan_mode: { kind: 'switch_mode' },
  ...otherTools('agent', 'list_agents', 'send_message', 'task_stop', 'skill', 'ask_user_question'),
  ...otherTools(
    'cron_create',
    'cron_list',
    'cron_delete',
    'loop_wakeup',
    'get_goal',
    'update_goal',
  ),
  ...otherTools('enter_worktree', 'exit_worktree', 'record_artifact', 'report_findings'),
  ...otherTools('tool_search', 'tool_call', 'read_mcp_resource'),
}

export const TOOL_DIALECT: ToolDialect = { table: TOOLS, readResult }

function readResult({ native, payload }: HostEvent, tool: Tool): ToolResult {
  const report = text(payload.error) ?? contentText(fields(payload.tool_response).llmContent)
  if (native === 'PostToolUseFailure') return { status: 'failed', output: report }
  // A command that goes on in the background has not ended yet.
  const isRunning = tool.name === 'monitor' || fields(tool.input).is_background
  return { status: isRunning ? 'unknown' : 'completed', output: report }
}
