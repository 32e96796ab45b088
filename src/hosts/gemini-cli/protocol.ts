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
import { type Fields, fields, text } from '../../core/json.ts'
import { decodeClaudeFormat } from '../claude-format/decode.ts'
import {
  encodeClaudeFormat,
  encodeOutputAsError,
  type OutputDialect,
} from '../claude-format/encode.ts'
import { type ClaudePayload, sampleClaudePayload } from '../claude-format/payload.ts'
import { mayGreet } from '../greeting.ts'
import { withDenialAsMessage } from '../replies.ts'
import { TOOL_DIALECT, withEnding } from './tools.ts'

const capabilities: Capabilities = {
  'session-start': {
    native: ['SessionStart'],
    effects: ['context', 'message'],
    note: 'It does not fire again after a compaction.',
  },
  prompt: { native: ['BeforeAgent'], effects: ['context', 'block', 'message'] },
  // Its `ask` hangs a headless run, and nothing tells a hook which kind of run it is in.
  'pre-tool': {
    native: ['BeforeTool'],
    effects: ['deny', 'command', 'message'],
    note: "Hooks do not see a file that is named with @ in a prompt. A subagent's calls have no `agent` field.",
  },
  'post-tool': {
    native: ['AfterTool'],
    effects: ['context', 'output', 'message'],
    note: 'A new `output` reaches the model as an error.',
  },
  waiting: { native: ['Notification'], effects: [] },
  'pre-compact': {
    native: ['PreCompress'],
    effects: ['message'],
    isPartial: true,
    note: 'It fires only for `/compress`.',
  },
  'turn-end': { native: ['AfterAgent'], effects: ['continue', 'message'] },
  'session-end': { native: ['SessionEnd'], effects: [] },
}

const OUTPUT_DIALECT: OutputDialect = {
  verdictDecision: 'deny',
  continueDecision: 'deny',
  inputField: 'tool_input',
}

/** Gemini escapes every `<` inside the tag. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>\s*/g
const NO_REPLY = '[no response text]'

export const protocol: HostProtocol = {
  capabilities,
  contextCap: { size: 60_000, unit: 'bytes' },
  decode,
  encode,
  callerLink: { by: 'stamp' },
  samplePayload: (event) => ({
    ...sampleClaudePayload(event, capabilities, 'run_shell_command'),
    ...('reply' in event && { prompt_response: event.reply }),
  }),
}

function decode(event: HostEvent): Decoded | undefined {
  const { name, payload } = event
  // Gemini announces an automatic compression before every request, though none takes place.
  if (name === 'pre-compact' && payload.trigger !== 'manual') return undefined
  if (name === 'waiting' && payload.notification_type !== 'ToolPermission') return undefined
  return {
    ...decodeClaudeFormat({ ...event, payload: translate(payload) }, TOOL_DIALECT),
    workspace: text(payload.cwd),
    attended: false,
    dedupeKey: text(payload.timestamp),
  }
}

function translate(payload: Fields): ClaudePayload {
  const { prompt, prompt_response: reply } = payload
  return {
    ...payload,
    prompt: typeof prompt === 'string' ? withoutHookContext(prompt) : prompt,
    ...(fields(payload.details).type === 'ask_user' && { tool_name: 'AskUserQuestion' }),
    last_assistant_message: reply === NO_REPLY ? undefined : reply,
  }
}

/** A prompt as it was typed, without what hooks added to it. */
export function withoutHookContext(prompt: string): string {
  return prompt.replace(HOOK_CONTEXT, '')
}

function encode(answer: HostAnswer, { native, env, payload = {} }: AnsweredEvent): Reply {
  if (answer.output !== undefined) {
    return encodeOutputAsError({ ...answer, output: withEnding(answer.output, payload) }, 'deny')
  }
  const reply = encodeClaudeFormat(withDenialAsMessage(answer), native, OUTPUT_DIALECT)
  // Gemini shows any exit code but 0 as a hook that has failed.
  if (answer.verdict?.summary && !mayGreet('bash', env)) return { ...SILENCE, stdout: reply.stdout }
  // With nothing on stdout, Gemini takes stderr for the answer and shows it.
  return reply.stdout ? reply : { ...SILENCE, stdout: '{}\n' }
}
