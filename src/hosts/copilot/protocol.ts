// Copilot sends camelCase payloads to its own hook files, and Claude-like ones to Claude Code's.
import {
  type AnsweredEvent,
  type Capabilities,
  type Decoded,
  type Environment,
  type HostAnswer,
  type HostEvent,
  type HostProtocol,
  type Reply,
  SILENCE,
} from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { decodeClaudeFormat } from '../claude-format/decode.ts'
import { encodeClaudeFormat, type OutputDialect } from '../claude-format/encode.ts'
import { type ClaudePayload, sampleClaudePayload } from '../claude-format/payload.ts'
import { withAdviceAsContext } from '../replies.ts'
import { ownToolName, TOOL_DIALECT, withEnding } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['sessionStart'],
    effects: ['context'],
    note: 'It runs alongside the first prompt, and not again after a compaction.',
  },
  prompt: {
    native: ['userPromptSubmitted'],
    effects: ['context', 'block'],
    note: 'If the hooks of several programs add context, Copilot keeps only the last.',
  },
  'pre-tool': {
    native: ['preToolUse'],
    effects: ['context', 'deny', 'command'],
    note: 'Copilot does not say whether a person is there to ask.',
  },
  'post-tool': {
    native: ['postToolUse', 'postToolUseFailure'],
    effects: ['context', 'output'],
    note: 'Of the tools that fail, only the shell can have its output replaced. The original always stays in the transcript.',
  },
  // Its `permissionRequest` also fires for calls that it approves by itself.
  waiting: { native: ['notification'], effects: [] },
  'pre-compact': { native: ['preCompact'], effects: [] },
  'subagent-start': { native: ['subagentStart'], effects: ['context'] },
  'subagent-stop': { native: ['subagentStop'], effects: ['continue'] },
  'turn-end': { native: ['agentStop'], effects: ['continue'] },
  'turn-failed': {
    native: ['errorOccurred'],
    effects: [],
    note: 'It fires for each failed request, even if the next try succeeds. An interruption does not fire it.',
  },
  'session-end': { native: ['sessionEnd'], effects: [] },
}

/** Claude Code's event names that differ from Copilot's by more than the first letter. */
const OWN_EVENT_NAMES = new Map([
  ['UserPromptSubmit', 'userPromptSubmitted'],
  ['Stop', 'agentStop'],
])

const WAITING_NOTIFICATIONS: unknown[] = ['permission_prompt', 'elicitation_dialog']

const OUTPUT_DIALECT: OutputDialect = { inputField: 'modifiedArgs', isFlat: true }

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'bytes' },
  decode,
  encode,
  callerLink: { by: 'stamp' },
  recognise,
  runsClaudeHooks: ['project'],
  samplePayload: (event) => sampleClaudePayload(event, capabilities, 'bash'),
}

function decode(event: HostEvent): Decoded | undefined {
  const { name, env } = event
  const payload = snakeCaseKeys(event.payload)
  // A subagent's task and its answer also fire the events of a turn.
  if (text(payload.parent_agent_id) && (name === 'prompt' || name === 'turn-end')) return undefined
  if (name === 'waiting' && !WAITING_NOTIFICATIONS.includes(payload.notification_type)) {
    return undefined
  }
  if (name === 'turn-failed' && payload.error_context !== 'model_call') return undefined
  const { timestamp } = payload
  return {
    ...decodeClaudeFormat({ ...event, payload: translate(payload) }, TOOL_DIALECT),
    workspace: env.COPILOT_PROJECT_DIR,
    attended: false,
    lacks: event.native === 'postToolUseFailure' ? ['output'] : [],
    // One form of the payload counts milliseconds, and the other writes the same instant as a date.
    dedupeKey: typeof timestamp === 'number' ? new Date(timestamp).toJSON() : text(timestamp),
  }
}

function translate(payload: Fields): ClaudePayload {
  const input = payload.tool_args ?? payload.tool_input
  return {
    ...payload,
    session_id: text(payload.parent_agent_id) ?? payload.session_id,
    tool_name: ownToolName(payload.tool_name, input),
    tool_input: input,
    tool_response: snakeCaseKeys(payload.tool_result).text_result_for_llm,
    error: fields(payload.error).message ?? payload.error,
    last_assistant_message: text(payload.last_assistant_message) ?? payload.response,
  }
}

function snakeCaseKeys(object: unknown): Fields {
  const entries = Object.entries(fields(object))
  return Object.fromEntries(
    entries.map(([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value]),
  )
}

function encode(answer: HostAnswer, { native, env, payload }: AnsweredEvent): Reply {
  const extras =
    answer.output === undefined ? {} : { modifiedResult: resultOf(answer.output, payload) }
  const reply = encodeClaudeFormat({ ...withAdviceAsContext(answer), message: undefined }, native, {
    ...OUTPUT_DIALECT,
    extras,
  })
  // Exit code 2 keeps the reason from the model. That is worth it only where a start-up file could
  // print a greeting, which would spoil the JSON and let the call run.
  const needsExitCode = answer.verdict?.decision === 'deny' && env.BASH_ENV
  return needsExitCode ? reply : { ...SILENCE, stdout: reply.stdout }
}

function resultOf(output: string, payload: unknown): Fields {
  const original = text(translate(snakeCaseKeys(payload)).tool_response)
  return { resultType: 'success', textResultForLlm: withEnding(output, original) }
}

/**
 * An agent that is started from Copilot's shell inherits `COPILOT_CLI`, so that proves nothing.
 * Only hooks get `COPILOT_PROJECT_DIR`, and Claude Code sends no timestamp.
 */
function recognise(payload: Fields, env: Environment): string | undefined {
  if (!env.COPILOT_PROJECT_DIR || payload.timestamp === undefined) return undefined
  const name = text(payload.hook_event_name)
  // This one event comes without its name.
  if (!name) return payload.agentName && payload.agent_id ? 'subagentStart' : undefined
  return OWN_EVENT_NAMES.get(name) ?? name.replace(/^./, (initial) => initial.toLowerCase())
}
