import type { HostAnswer } from '../../../core/host.ts'
import { fields, list } from '../../../core/json.ts'
import type { ClaudePayload } from '../../claude-format/payload.ts'
import { hasFailed, outputText } from '../results.ts'
import type { Control, Snapshot, ToolCall, ToolResult } from './api.ts'
import { entriesOf, lineOf } from './commands.ts'
import { HOOK_SECONDS, inTime } from './deadline.ts'
import type { Link } from './link.ts'

const SHELL = 'run_commands'
const OTHERS_RAN = 'The other commands did run, so do not repeat them.'

export const TOO_LATE =
  `The hooks could not check this call within ${HOOK_SECONDS} seconds, and Cline waits no longer, ` +
  'so it did not run. The check goes on: repeat the call exactly, and do nothing else first.'

/** What Belay takes for one call: a whole call of Cline's, or one of its commands. */
interface Part {
  /** In Cline's own shape. */
  input: unknown
  payload: ClaudePayload
}

type Checked = Part & { answer: HostAnswer }

/** Follows a session's tool calls. */
export class Calls {
  readonly #link: Link
  /** What was let through, by Cline's id for the call. Cline also reports the end of a skipped one. */
  readonly #running = new Map<string, Checked[]>()
  /** Checks that outlasted their call. A repeat takes them up, so a slow hook traps no agent. */
  readonly #late = new Map<string, Promise<Checked[]>>()

  constructor(link: Link) {
    this.#link = link
  }

  async settled(): Promise<void> {
    await Promise.all(this.#late.values())
  }

  /** A stopped command is left out. As when one fails, the others still run. */
  async before(call: ToolCall): Promise<Control> {
    const parts = await this.#checkInTime(call)
    if (!parts) return { skip: true, reason: TOO_LATE }
    const allowed = parts.filter(({ answer }) => !answer.verdict)
    const reasons = reasonsOf(parts)
    if (allowed.length === 0) return { skip: true, reason: reasons.join('\n') }

    this.#running.set(call.toolCall.toolCallId, allowed)
    const notes = [
      ...reasons,
      reasons.length > 0 && OTHERS_RAN,
      this.#link.takeContext(call.snapshot),
    ]
    return { input: inputOf(call, allowed), appendContext: notes.filter(Boolean).join('\n') }
  }

  async after({ snapshot, toolCall }: ToolCall, result: ToolResult): Promise<Control> {
    const running = this.#running.get(toolCall.toolCallId)
    if (!running) return {}
    this.#running.delete(toolCall.toolCallId)
    // A verdict holds only for the files as they were.
    this.#late.clear()

    const items = toolCall.toolName === SHELL ? list(result.output) : []
    const outputs = await Promise.all(
      running.map((part, index) =>
        this.#report(snapshot, part, index in items ? { output: items[index] } : result),
      ),
    )
    const appendContext = this.#link.takeContext(snapshot)
    if (outputs.every((output) => output === undefined)) return { appendContext }
    const replaced = items.map((item, index) => withOutput(item, outputs[index]))
    const output = items.length > 0 ? replaced : outputs.join('\n')
    return { result: { ...result, output }, appendContext }
  }

  async #checkInTime(call: ToolCall): Promise<Checked[] | undefined> {
    const key = JSON.stringify([call.snapshot.runId, call.toolCall.toolName, call.input])
    const check = this.#late.get(key) ?? this.#check(call)
    this.#late.delete(key)
    const parts = await inTime(check)
    if (!parts) this.#late.set(key, check)
    return parts
  }

  #check(call: ToolCall): Promise<Checked[]> {
    return Promise.all(
      partsOf(call).map(async (part) => {
        const answer = await this.#link.ask('beforeTool', call.snapshot, part.payload)
        return { ...part, answer }
      }),
    )
  }

  /** Returns what the model is to see in place of the output. */
  async #report(
    snapshot: Snapshot,
    { payload, answer }: Checked,
    result: ToolResult,
  ): Promise<string | undefined> {
    const native = hasFailed(result) ? 'afterTool.failure' : 'afterTool'
    const tool_input = answer.input ?? payload.tool_input
    const ended = { ...payload, tool_input, tool_response: outputText(result) }
    return (await inTime(this.#link.ask(native, snapshot, ended)))?.output
  }
}

function partsOf({ toolCall: { toolName, toolCallId }, input }: ToolCall): Part[] {
  const part = (input: unknown, tool_use_id: string, tool_input: unknown): Part => ({
    input,
    payload: { tool_name: toolName, tool_use_id, tool_input },
  })
  if (toolName !== SHELL) return [part(input, toolCallId, input)]
  return entriesOf(input).map((entry, index) =>
    part(entry, `${toolCallId}.${index}`, { command: lineOf(entry) }),
  )
}

/** Commands always go back in one shape, so that Cline runs nothing but what was checked. */
function inputOf({ toolCall, input }: ToolCall, allowed: Checked[]): unknown {
  if (toolCall.toolName !== SHELL) return allowed[0]?.answer.input ?? input
  return { commands: allowed.map((part) => part.answer.input?.command ?? part.input) }
}

function reasonsOf(parts: Checked[]): string[] {
  if (parts.length === 0) return ['The call has no command.']
  return parts.flatMap(({ answer: { verdict } }, index) => {
    const which = parts.length > 1 ? `Command ${index + 1} of ${parts.length} did not run. ` : ''
    return verdict ? which + verdict.reason : []
  })
}

function withOutput(item: unknown, output: string | undefined): unknown {
  const { query, success } = fields(item)
  return output === undefined ? item : { query, success, result: output }
}
