import type { EventName, HookEvent } from '../../core/events.ts'
import type { Capabilities, Decoded, HostEvent, HostProtocol } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import type { ToolDialect } from '../claude-format/decode.ts'
import type { ClaudePayload } from '../claude-format/payload.ts'
import { decodeInProcess, encodeInProcess } from '../in-process/codec.ts'
import type { ClientFacts } from '../in-process/contract.ts'
import { withDenialAsMessage } from '../replies.ts'
import type { ToolTable } from '../tools.ts'
import { typedText, withoutRunQuotes } from './prompt.ts'
import { TOOLS, toolDialect } from './tools.ts'

const capabilitiesOf = (title: string, program: string): Capabilities => ({
  'session-start': {
    native: ['session.created', 'session.compacted'],
    effects: ['context', 'env', 'message'],
    note: 'It fires with the first prompt.',
  },
  prompt: {
    native: ['chat.message'],
    effects: ['context', 'block', 'message'],
    note: `${title} also reports a blocked prompt as a server error.`,
  },
  'pre-tool': {
    native: ['tool.execute.before'],
    effects: ['deny', 'command', 'message'],
    note: 'Hooks do not see a file that is attached to a prompt.',
  },
  'post-tool': {
    native: ['tool.execute.after'],
    effects: ['context', 'output', 'message'],
    note: 'Of the tools that fail, only the shell can have its output replaced. The original always stays in the session database.',
  },
  waiting: { native: ['permission.asked', 'question.asked'], effects: ['message'] },
  'pre-compact': { native: ['experimental.session.compacting'], effects: ['context', 'message'] },
  'subagent-start': { native: ['session.created.child'], effects: ['context', 'message'] },
  'subagent-stop': { native: ['session.idle.child'], effects: ['message'] },
  'turn-end': {
    native: ['session.idle'],
    effects: ['continue', 'message'],
    note: `\`${program} run\` may exit before it can continue.`,
  },
  'turn-failed': { native: ['session.error'], effects: ['message'] },
  'session-end': { native: ['dispose'], effects: [], note: `It fires when ${title} exits.` },
})

/** OpenCode runs a subagent as a session of its own. */
const SUBAGENT_EVENTS: Partial<Record<EventName, EventName>> = {
  'session-start': 'subagent-start',
  'turn-end': 'subagent-stop',
}

/** Also serves a fork of OpenCode, which differs only in its names and its tools. */
export function protocolFor(title: string, program: string, table: ToolTable): HostProtocol {
  const tools = toolDialect(table)
  return {
    capabilities: capabilitiesOf(title, program),
    // OpenCode has no cap of its own. This one gives a plugin the room it has elsewhere.
    contextCap: { size: 10_000, unit: 'characters' },
    decode: (event) => decode(event, tools),
    // Its interface does not say why a call was denied.
    encode: (answer) => encodeInProcess(withDenialAsMessage(answer)),
    tellsAttendance: true,
    callerLink: { by: 'stamp' },
    samplePayload,
  }
}

export const protocol = protocolFor('OpenCode', 'opencode', TOOLS)

function decode(event: HostEvent, tools: ToolDialect): Decoded | undefined {
  const client = readClientFacts(event.payload)
  const payload = { ...translate(event), belay: client }
  if (!client.root) return decodeInProcess({ ...event, payload }, tools)
  // A subagent's task is not a prompt, and its compaction does not start the user's session again.
  if (event.name === 'prompt' || event.native === 'session.compacted') return undefined
  const name = SUBAGENT_EVENTS[event.name] ?? event.name
  return decodeInProcess({ ...event, name, payload }, tools)
}

/** The client's facts, completed with what OpenCode's own payload says of the session. */
function readClientFacts(payload: Fields): Fields {
  const client = fields(payload.belay)
  const properties = fields(fields(payload.event).properties)
  const info = fields(properties.info)
  return {
    ...client,
    session: fields(payload.input).sessionID ?? properties.sessionID ?? client.session,
    root: client.root ?? info.parentID,
    directory: client.directory ?? info.directory,
    agent: client.agent ?? info.agent,
  }
}

function translate(event: HostEvent): ClaudePayload {
  const input = fields(event.payload.input)
  const output = fields(event.payload.output)
  return {
    ...(event.native === 'session.compacted' && { source: 'compact' }),
    ...(event.native === 'question.asked' && { notification_type: 'elicitation_dialog' }),
    ...(event.name === 'turn-failed' && { error: readError(event.payload) }),
    prompt: readPrompt(event),
    tool_name: input.tool,
    // The arguments are in the output before a call, and in the input after it.
    tool_input: input.args ?? output.args,
    tool_use_id: input.callID,
    tool_response: output,
  }
}

function readError({ event }: Fields): string {
  const { error } = fields(fields(event).properties)
  const { statusCode = '', message = '' } = fields(fields(error).data)
  return `${statusCode} ${message}`
}

function readPrompt({ name, payload }: HostEvent): string | undefined {
  const client = fields(payload.belay)
  const { parts } = fields(payload.output)
  const prompt = name === 'prompt' && Array.isArray(parts) ? typedText(parts) : text(client.prompt)
  return prompt && !client.attended ? withoutRunQuotes(prompt) : prompt
}

/** Any tool in the event is taken to be the shell. */
function samplePayload(event: HookEvent): Fields {
  const belay: ClientFacts = { session: event.session, directory: event.cwd }
  if ('tool' in event) {
    const args = { command: event.tool.command }
    return { input: { tool: 'bash', args }, output: { args }, belay }
  }
  if (event.name === 'prompt') {
    return { output: { parts: [{ type: 'text', text: event.prompt }] }, belay }
  }
  if (event.name !== 'turn-end') return { belay }
  return { belay: { ...belay, prompt: event.prompt, reply: event.reply } }
}
