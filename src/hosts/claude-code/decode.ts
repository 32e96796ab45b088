import type { EventData, Origin, Tool } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { endingOf, preCompact, promptOf, sessionStart, subagentOf } from '../occurrence.ts'
import { describeTool, mcpByPrefix, type ToolTable, textOf } from '../tools.ts'

export const TOOLS: ToolTable = {
  Bash: { kind: 'execute', command: 'command' },
  PowerShell: { kind: 'execute', command: 'command' },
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
}

export function decode(signal: HostEvent): Decoded | undefined {
  const { name, payload, env } = signal
  // Compaction ends a nameless subagent that never started.
  if (name === 'subagent-stop' && !text(payload.agent_type)) return undefined
  const turn = text(payload.prompt_id)
  const isOncePerTurn = name === 'prompt' || name === 'turn-end'
  return {
    data: occurrenceOf(signal),
    facts: {
      agent: subagentOf(payload),
      model: text(payload.model),
      effort: text(fields(payload.effort).level),
      turn,
      origin: name === 'prompt' ? originOfPrompt(text(payload.prompt)) : undefined,
    },
    session: text(payload.session_id),
    cwd: (name === 'cd' && text(payload.new_cwd)) || text(payload.cwd),
    workspace: env.CLAUDE_PROJECT_DIR,
    attended: env.CLAUDE_CODE_SESSION_ATTENDED === '1',
    transcript: text(payload.transcript_path),
    dedupeKey: isOncePerTurn ? turn : text(payload.tool_use_id),
  }
}

/** The transcript knows who sent a prompt, but has no row for it yet when the hook runs. */
export function originOfPrompt(prompt: string | undefined): Origin {
  return prompt?.startsWith('<task-notification>') ? 'automated' : 'human'
}

function occurrenceOf({ name, native, payload }: HostEvent): EventData {
  switch (name) {
    case 'session-start':
      return sessionStart(payload.source)
    case 'prompt':
      return promptOf(payload.prompt)
    case 'pre-tool':
      return { name, tool: toolOf(payload) }
    case 'post-tool': {
      const status = native === 'PostToolUseFailure' ? 'failed' : 'completed'
      const response = payload.tool_response
      const output = text(payload.error) ?? textOf(response) ?? text(fields(response).stdout)
      return { name, tool: toolOf(payload), status, output }
    }
    case 'cd':
      return { name, previous: text(payload.old_cwd) ?? '' }
    case 'pre-compact':
      return preCompact(payload.trigger)
    case 'turn-end':
    case 'subagent-stop':
      return { name, ...endingOf(payload) }
    default:
      return { name }
  }
}

function toolOf(payload: Fields): Tool {
  const mcp = mcpByPrefix(payload.tool_name)
  // A plugin's server is named `plugin:<plugin>:<server>`.
  const server = text(fields(payload.mcp_server).name)?.replace(/^plugin:[^:]+:/, '')
  return describeTool(TOOLS, {
    name: payload.tool_name,
    input: payload.tool_input,
    cwd: text(payload.cwd),
    id: text(payload.tool_use_id),
    mcp: mcp && { ...mcp, server: server ?? mcp.server },
  })
}
