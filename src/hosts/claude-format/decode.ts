import { type EventData, START_REASONS, type Tool } from '../../core/events.ts'
import type { Decoded, HostEvent } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { contentText, describeTool, type ToolTable, workingFolder } from '../tools.ts'
import type { ClaudePayload } from './payload.ts'

export type ToolResult = Pick<EventData<'post-tool'>, 'status' | 'output'>

/** Some hosts have a code for it, and others pass on only the provider's own words. */
const RATE_LIMIT = /\b429\b|(?:rate|usage)[ _-]?limit|too many requests|quota/i

/** A host's tools, and where it reports on them differently from Claude Code. */
export interface ToolDialect {
  table: ToolTable
  /** The MCP server and tool of a call. By default they come from the name `mcp__server__tool`. */
  findMcp?: (event: HostEvent) => Tool['mcp']
  /** How a call ended. The default is `readClaudeResult`. */
  readResult?: (event: HostEvent, tool: Tool) => ToolResult
}

/**
 * Decodes a payload in Claude Code's format. A host with other names for the fields translates its
 * payload first, and adds to the result what the format has no field for.
 */
export function decodeClaudeFormat(event: HostEvent, tools: ToolDialect): Decoded {
  const payload: ClaudePayload = event.payload
  const data = readData(event, tools)
  const agentId = text(payload.agent_id)
  const turn = text(payload.prompt_id)
  const cwd = text(payload.new_cwd) ?? text(payload.cwd)
  const isOncePerTurn = event.name === 'prompt' || event.name === 'turn-end'
  return {
    data,
    facts: {
      agent: agentId ? { id: agentId, type: text(payload.agent_type) } : undefined,
      model: text(payload.model),
      effort: text(fields(payload.effort).level),
      turn,
    },
    session: text(payload.session_id),
    cwd: 'tool' in data ? workingFolder(tools.table, data.tool, cwd) : cwd,
    transcript: text(payload.transcript_path),
    dedupeKey: isOncePerTurn ? turn : text(payload.tool_use_id),
  }
}

function readData(event: HostEvent, tools: ToolDialect): EventData {
  const { name } = event
  const payload: ClaudePayload = event.payload
  switch (name) {
    case 'session-start':
      // Hosts call a new session `startup` or `new`, and agree on the other reasons.
      return { name, reason: START_REASONS.find((reason) => reason === payload.source) ?? 'new' }
    case 'prompt':
      if (typeof payload.prompt !== 'string') throw new Error('its prompt is not a string')
      return { name, prompt: payload.prompt }
    case 'pre-tool':
      return { name, tool: readTool(event, tools) }
    case 'post-tool': {
      const { readResult = readClaudeResult } = tools
      const tool = readTool(event, tools)
      const durationMs = typeof payload.duration_ms === 'number' ? payload.duration_ms : undefined
      return { name, tool, durationMs, ...readResult(event, tool) }
    }
    case 'waiting':
      return { name, reason: isQuestion(payload) ? 'question' : 'permission' }
    case 'turn-failed':
      return { name, reason: RATE_LIMIT.test(text(payload.error) ?? '') ? 'rate-limit' : 'other' }
    case 'cd':
      return { name, previous: text(payload.old_cwd) ?? '' }
    case 'pre-compact':
      return { name, trigger: payload.trigger === 'manual' ? 'manual' : 'auto' }
    case 'subagent-stop':
      return { name, ...readEnding(payload) }
    case 'turn-end':
      return { name, ...readEnding(payload), prompt: text(payload.prompt) }
    default:
      return { name }
  }
}

function isQuestion({ tool_name, notification_type }: ClaudePayload): boolean {
  return tool_name === 'AskUserQuestion' || notification_type === 'elicitation_dialog'
}

function readEnding(payload: ClaudePayload): { reply?: string; continued: boolean } {
  return {
    reply: text(payload.last_assistant_message),
    continued: payload.stop_hook_active === true,
  }
}

function readTool(event: HostEvent, { table, findMcp }: ToolDialect): Tool {
  const payload: ClaudePayload = event.payload
  return describeTool(table, {
    name: payload.tool_name,
    input: payload.tool_input,
    cwd: text(payload.cwd),
    id: text(payload.tool_use_id),
    mcp: findMcp ? findMcp(event) : parseMcpName(payload.tool_name),
  })
}

/** A failed call has an event of its own: `PostToolUseFailure`, in the host's spelling. */
export function readClaudeResult({ native, payload }: HostEvent): ToolResult {
  const { error, tool_response: response }: ClaudePayload = payload
  // A command that goes on in the background has not ended yet.
  const ending = fields(response).backgroundTaskId ? 'unknown' : 'completed'
  return {
    status: /failure$/i.test(native) ? 'failed' : ending,
    output: text(error) ?? contentText(response) ?? text(fields(response).stdout),
  }
}

/** Splits a name of the form `mcp__server__tool`. */
export function parseMcpName(name: unknown): Tool['mcp'] {
  const [, server, tool] = text(name)?.match(/^mcp__(.+?)__(.+)$/) ?? []
  return server && tool ? { server, tool } : undefined
}
