import type { EventData, Tool } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { endingOf, preCompact, promptOf, sessionStart, subagentOf } from '../occurrence.ts'
import { describeTool, mcpByPrefix, type ToolTable, textOf } from '../tools.ts'

const TOOLS: ToolTable = {
  Bash: { kind: 'execute', command: 'command' },
  apply_patch: { kind: 'edit', patch: 'command' },
  view_image: { kind: 'read', paths: 'path' },
  update_plan: { kind: 'think' },
}

export function decode(signal: HostEvent): Decoded {
  const { name, payload } = signal
  const turn = text(payload.turn_id)
  const isOncePerTurn = name === 'prompt' || name === 'turn-end'
  return {
    data: occurrenceOf(signal),
    facts: { agent: subagentOf(payload), model: text(payload.model), turn },
    session: text(payload.session_id),
    cwd: text(payload.cwd),
    transcript: text(payload.transcript_path),
    dedupeKey: isOncePerTurn ? turn : text(payload.tool_use_id),
  }
}

function occurrenceOf({ name, payload }: HostEvent): EventData {
  switch (name) {
    case 'session-start':
      return sessionStart(payload.source)
    case 'prompt':
      return promptOf(payload.prompt)
    case 'pre-tool':
      return { name, tool: toolOf(payload) }
    case 'post-tool':
      return postTool(payload)
    case 'pre-compact':
      return preCompact(payload.trigger)
    case 'turn-end':
    case 'subagent-stop':
      return { name, ...endingOf(payload) }
    case 'subagent-start':
      return { name }
    default:
      return { name: 'session-end' }
  }
}

function postTool(payload: Fields): EventData {
  const tool = toolOf(payload)
  const { content, isError } = fields(payload.tool_response)
  const output = text(payload.tool_response) ?? textOf(content)
  // A shell call's exit code is in no payload. Other calls fire this event only when they worked.
  if (tool.kind === 'execute') return { name: 'post-tool', tool, status: 'unknown', output }
  return { name: 'post-tool', tool, status: isError ? 'failed' : 'completed', output }
}

function toolOf(payload: Fields): Tool {
  return describeTool(TOOLS, {
    name: payload.tool_name,
    input: payload.tool_input,
    cwd: text(payload.cwd),
    id: text(payload.tool_use_id),
    mcp: mcpByPrefix(payload.tool_name),
  })
}
