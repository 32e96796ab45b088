import { withoutLabelled } from '../../core/context.ts'
import type {
  AnsweredEvent,
  Capabilities,
  Decoded,
  HostAnswer,
  HostEvent,
  HostProtocol,
  Reply,
} from '../../core/host.ts'
import { type Fields, text } from '../../core/json.ts'
import { decodeClaudeFormat } from '../claude-format/decode.ts'
import { encodeClaudeFormat } from '../claude-format/encode.ts'
import { sampleClaudePayload } from '../claude-format/payload.ts'
import { jsonReply } from '../replies.ts'
import { TOOL_DIALECT } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': { native: ['SessionStart'], effects: ['context', 'message'] },
  prompt: {
    native: ['UserPromptSubmit'],
    effects: ['context', 'block', 'message'],
    note: 'A prompt that is typed in Vim mode counts as automated, because Qwen Code does not mark it as typed.',
  },
  // It takes new arguments only together with an approval of the call.
  'pre-tool': {
    native: ['PreToolUse'],
    effects: ['deny', 'message'],
    note: 'It fires after the permission prompt, so a call that you have approved may still be denied.',
  },
  'post-tool': {
    native: ['PostToolUse', 'PostToolUseFailure'],
    effects: ['context', 'output', 'message'],
    note: 'Only the output of a call that succeeded can be replaced. For a shell call, `output` also names the command and its exit code.',
  },
  waiting: { native: ['Notification'], effects: [] },
  'pre-compact': { native: ['PreCompact'], effects: [] },
  'subagent-start': { native: ['SubagentStart'], effects: [] },
  'subagent-stop': { native: ['SubagentStop'], effects: [] },
  'turn-end': { native: ['Stop'], effects: ['continue', 'message'] },
  'turn-failed': {
    native: ['StopFailure'],
    effects: [],
    note: 'It does not fire in a headless run.',
  },
  'session-end': {
    native: ['SessionEnd'],
    effects: [],
    isPartial: true,
    note: 'It does not fire in a headless run.',
  },
}

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 10_000, unit: 'characters' },
  decode,
  encode,
  callerLink: { by: 'arguments' },
  samplePayload: (event) => ({
    ...sampleClaudePayload(event, capabilities, 'run_shell_command'),
    ...(event.name === 'prompt' && { submitted_prompt: event.prompt }),
    ...(event.name === 'waiting' && { notification_type: 'permission_prompt' }),
  }),
}

function decode(event: HostEvent): Decoded | undefined {
  const { name, native, payload, env } = event
  const prompt = readPrompt(payload)
  if (name === 'prompt' && !prompt) return undefined
  if (name === 'waiting' && payload.notification_type !== 'permission_prompt') return undefined
  const decoded = decodeClaudeFormat({ ...event, payload: { ...payload, prompt } }, TOOL_DIALECT)
  const isAutomated = name === 'prompt' && !payload.submitted_prompt
  return {
    ...decoded,
    facts: { ...decoded.facts, origin: isAutomated ? 'automated' : undefined },
    workspace: env.QWEN_PROJECT_DIR,
    attended: false,
    dedupeKey: text(payload.tool_use_id) ?? text(payload.timestamp),
    lacks: native === 'PostToolUseFailure' ? ['output'] : [],
  }
}

/** The event fires before every request: empty after a tool call, and with Belay's continuation. */
function readPrompt(payload: Fields): string | undefined {
  const typed = text(payload.submitted_prompt)
  // A large paste is only a placeholder in what was typed.
  if (typed && !typed.includes('[Pasted Content')) return typed
  return text(withoutLabelled(text(payload.prompt) ?? '').trim())
}

function encode(answer: HostAnswer, { native }: AnsweredEvent): Reply {
  const { output, context, message: systemMessage } = answer
  if (output === undefined) return encodeClaudeFormat(answer, native)
  // Despite its name, this replaces the output, and the turn goes on.
  const stopReason = [output || '(no output)', context].filter(Boolean).join('\n')
  return jsonReply({ continue: false, stopReason, systemMessage })
}
