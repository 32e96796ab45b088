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
