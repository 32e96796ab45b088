import type { HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { readClaudeResult, type ToolResult } from '../claude-format/decode.ts'
import { otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  Bash: { kind: 'execute', command: 'command' },
  PowerShell: { kind: 'execute', command: 'command' },
  // It watches either a command's output or a WebSocket.
  Monitor: { kind: 'execute', command: 'command', isCommandOptional: true },
  Read: { kind: 'read', paths: 'file_path' },
  Write: { kind: 'edit', paths: 'file_path' },
  Edit: { kind: 'edit', paths: 'file_path' },
  MultiEdit: { kind: 'edit', paths: 'file_path' },
  NotebookEdit: { kind: 'edit', paths: 'notebook_path' },
  Grep: { kind: 'search', paths: 'path' },
  Glob: { kind: 'search', paths: 'path' },
  WebFetch: { kind: 'fetch' },
  WebSearch: { kind: 'fetch' },
  TodoWrite: { kind: 'think' },
  EnterPlanMode: { kind: 'switch_mode' },
  ExitPlanMode: { kind: 'switch_mode' },
  ...otherTools('Agent', 'ListAgents', 'SendMessage', 'TaskStop', 'Workflow'),
  ...otherTools('CronCreate', 'CronDelete', 'CronList', 'ScheduleWakeup'),
  ...otherTools('EnterWorktree', 'ExitWorktree', 'ReportFindings', 'Skill'),
  ...otherTools('ToolSearch', 'DeferredToolPlaceholder'),
}

export function readResult(event: HostEvent): ToolResult {
  const { status, output } = readClaudeResult(event)
  return {
    status,
    output: output ?? text(fields(fields(event.payload.tool_response).file).content),
  }
}

/**
 * The tool's response with another text in it. Claude Code ignores one that has not the tool's own
 * shape, so this gives nothing where that is unknown. A failed call has no response.
 */
export function replaceOutput({ tool_name, tool_response }: Fields, output: string): unknown {
  const response = fields(tool_response)
  const file = fields(response.file)
  if (tool_response && text(tool_name)?.startsWith('mcp__')) return [{ type: 'text', text: output }]
  if (typeof response.stdout === 'string') return { ...response, stdout: output, stderr: '' }
  if (typeof file.content === 'string') return { ...response, file: { ...file, content: output } }
  return undefined
}
