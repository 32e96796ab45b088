import { randomUUID } from 'node:crypto'

// These payloads follow the documentation of Cursor's editor and of Grok. Neither was run.

export function cursorPayload(event, folder, details = {}) {
  return {
    conversation_id: 'conversation',
    generation_id: 'generation',
    model: 'composer',
    hook_event_name: event,
    cursor_version: '3.7.21',
    workspace_roots: [folder],
    transcript_path: null,
    ...details,
  }
}

export function cursorShell(folder, command) {
  const call = { tool_name: 'Shell', tool_input: { command }, tool_use_id: randomUUID() }
  return cursorPayload('preToolUse', folder, call)
}

export function grokPayload(event, folder, details = {}) {
  return {
    hookEventName: event,
    sessionId: 'session',
    cwd: folder,
    workspaceRoot: folder,
    timestamp: '2026-04-14T12:00:00Z',
    ...details,
  }
}

export function grokShell(folder, command) {
  return grokPayload('pre_tool_use', folder, {
    hook_event_name: 'PreToolUse',
    toolName: 'run_terminal_command',
    toolInput: { command },
    toolUseId: randomUUID(),
    toolInputTruncated: false,
  })
}
