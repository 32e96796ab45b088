import type { Tool } from '../../core/events.ts'
import {
  type AnsweredEvent,
  type Capabilities,
  type Decoded,
  type HostAnswer,
  type HostEvent,
  type HostProtocol,
  type Reply,
  SILENCE,
} from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { currentMachine } from '../../system/machine.ts'
import { decodeClaudeFormat, type ToolResult } from '../claude-format/decode.ts'
import { encodeClaudeFormat, encodeOutputAsError } from '../claude-format/encode.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { mayGreet } from '../greeting.ts'
import { withAdviceAsContext } from '../replies.ts'
import { contentText } from '../tools.ts'
import { TOOLS } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['SessionStart'],
    effects: ['context', 'message'],
    note: 'It fires with the first prompt.',
  },
  prompt: { native: ['UserPromptSubmit'], effects: ['context', 'block', 'message'] },
  'pre-tool': {
    native: ['PreToolUse'],
    effects: ['context', 'deny', 'command', 'message'],
    note: 'Hooks do not see text that is typed into a running shell.',
  },
  'post-tool': {
    native: ['PostToolUse'],
    effects: ['context', 'output', 'message'],
    isPartial: true,
    note: 'A shell call comes without its exit status, and a failed patch or MCP call fires nothing. A new `output` reaches the model as an error, and the original stays in the transcript.',
  },
  waiting: {
    native: ['PermissionRequest'],
    effects: [],
    note: 'It fires only for a permission prompt.',
  },
  'pre-compact': {
    native: ['PreCompact'],
    effects: ['message'],
    note: 'A hook cannot block it, because Codex would abort the turn.',
  },
  'subagent-start': { native: ['SubagentStart'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['SubagentStop'], effects: ['continue', 'message'] },
  'turn-end': { native: ['Stop'], effects: ['continue', 'message'] },
  'turn-failed': {
    native: ['Interrupt'],
    effects: [],
    isPartial: true,
    note: 'It fires for an interruption, but not for a failed request.',
  },
  'session-end': {
    native: ['SessionEnd'],
    effects: [],
    note: 'Codex ends the hooks after 3 seconds.',
  },
}

/** The editor's extension lists the open files before the request. */
const IDE_CONTEXT =
  /^\s*# (?:Context from my IDE|Files mentioned by).*?## My request(?: for Codex)?:/s

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'bytes' },
  decode,
  encode,
  withoutBoilerplate: (prompt) => prompt.replace(IDE_CONTEXT, '').trim(),
  tellsAttendance: true,
  showsContinuation: true,
  callerLink: { by: 'id', key: 'callId' },
  samplePayload: (event) => sampleClaudePayload(event, capabilities, 'Bash'),
}

function decode(event: HostEvent): Decoded {
  const payload = { ...event.payload, prompt_id: event.payload.turn_id }
  return decodeClaudeFormat({ ...event, payload }, { table: TOOLS, readResult })
}

function readResult({ payload }: HostEvent, tool: Tool): ToolResult {
  const { content, isError } = fields(payload.tool_response)
  const output = text(payload.tool_response) ?? contentText(content)
  // No payload has the exit code of a shell call.
  if (tool.kind === 'execute') return { status: 'unknown', output }
  return { status: isError ? 'failed' : 'completed', output }
}

function encode(answer: HostAnswer, event: AnsweredEvent): Reply {
  const { verdict, message } = answer
  const { native } = event
  if (answer.output !== undefined) return encodeOutputAsError(answer, 'block')
  // Codex takes new arguments only with `allow`, and still asks. Claude Code would not ask.
  if (answer.input && !verdict) {
    const dialect = { inputField: 'updatedInput', extras: { permissionDecision: 'allow' } }
    return encodeClaudeFormat(answer, native, dialect)
  }
  if (!verdict || verdict.decision === 'block') return encodeClaudeFormat(answer, native)
  // Codex runs the tool if a denial has anything that it does not know, so nothing is added to one.
  return encodeDenial({ verdict: { ...verdict, decision: 'deny' }, message }, event)
}

/** At exit code 2 Codex reads no context, so the person then sees all that the model needs. */
function encodeDenial(denial: HostAnswer, { native, env }: AnsweredEvent): Reply {
  const quiet = encodeClaudeFormat(withAdviceAsContext(denial), native)
  if (!denial.verdict?.hasAdvice) return quiet
  if (mayGreet(currentMachine().shell ?? '', env)) return encodeClaudeFormat(denial, native)
  return { ...SILENCE, stdout: quiet.stdout }
}
