import type { HostAnswer } from '../../../core/host.ts'
import { fields, list } from '../../../core/json.ts'
import type { ClaudePayload } from '../../claude-format/payload.ts'
import { hasFailed, outputText } from '../results.ts'
import type { Control, Snapshot, ToolCall, ToolResult } from './api.ts'
import { entriesOf, lineOf } from './commands.ts'
import { HOOK_SECONDS, inTime } from './deadline.ts'
import type { Link } from './link.ts'

const SHELL = 'run_commands'

export const TOO_LATE =
  `The hooks could not check this call within ${HOOK_SECONDS} seconds, and Cline waits no longer, ` +
  'so it did not run. The check goes on: repeat the call exactly, and do nothing else first.'

/** A call as Belay knows it, with Belay's answer. */
interface Checked {
  call: ClaudePayload
  answer: HostAnswer
}

/** Follows a session's tool calls. */
export class Calls {
  readonly #link: Link
  /** What was let through, by Cline's id for the call. Cline also reports the end of a skipped one. */
  readonly #running = new Map<string, Checked[]>()
  /** Checks that outlasted their call. A repeat takes them up, so a slow hook traps no agent. */
  readonly #late = new Map<string, Promise<Checked>>()

  constructor(link: Link) {
    this.#link = link
  }

  async settled(): Promise<void> {
    await Promise.all(this.#late.values())
  }

  async before({ snapshot, toolCall, input }: ToolCall): Promise<Control> {
    const { toolName: tool_name, toolCallId: id } = toolCall
    if (tool_name === SHELL) return await this.#beforeCommands(snapshot, id, entriesOf(input))
    const checked = await this.#check(snapshot, { tool_name, tool_use_id: id, tool_input: input })
    const { verdict, input: changed = input } = checked.answer
    if (verdict) return { skip: true, reason: verdict.reason }
    this.#running.set(id, [checked])
    return { input: changed, appendContext: this.#link.takeContext(snapshot) }
  }

  async after({ snapshot, toolCall }: ToolCall, result: ToolResult): Promise<Control> {
    const running = this.#running.get(toolCall.toolCallId)
    if (!running) return {}
    this.#running.delete(toolCall.toolCallId)
    // A verdict holds only for the files as they were.
    this.#late.clear()

    const items = toolCall.toolName === SHELL ? list(result.output) : []
    const outputs = await Promise.all(
      running.map((checked, index) =>
        this.#report(snapshot, checked, index in items ? { output: items[index] } : result),
      ),
    )
    const appendContext = this.#link.takeContext(snapshot)
    if (outputs.every((output) => output === undefined)) return { appendContext }
    const replaced = items.map((item, index) => withOutput(item, outputs[index]))
    const output = items.length > 0 ? replaced : outputs.join('\n')
    return { result: { ...result, output }, appendContext }
  }

  /** A stopped command is left out. As when one fails, the others still run. */
  async #beforeCommands(snapshot: Snapshot, id: string, entries: unknown[]): Promise<Control> {
    const all = await Promise.all(
      entries.map(async (entry, index) => {
        const command = lineOf(entry)
        const call = { tool_name: SHELL, tool_use_id: `${id}.${index}`, tool_input: { command } }
        return { entry, ...(await this.#check(snapshot, call)) }
      }),
    )
    const allowed = all.filter(({ answer }) => !answer.verdict)
    const reasons = all.flatMap(({ answer: { verdict } }, index) => {
      if (!verdict) return []
      const which = `Command ${index + 1} of ${all.length} did not run. `
      return (all.length > 1 ? which : '') + verdict.reason
    })
    if (allowed.length === 0 && reasons.length > 0) {
      return { skip: true, reason: reasons.join('\n') }
    }
    this.#running.set(id, allowed)
    // Always in this one shape, so that Cline runs nothing but what was checked.
    const commands = allowed.map(({ entry, answer }) => answer.input?.command ?? entry)
    const notes = [...reasons, this.#link.takeContext(snapshot) ?? '']
    return { input: { commands }, appendContext: notes.join('\n') }
  }

  async #check(snapshot: Snapshot, call: ClaudePayload): Promise<Checked> {
    const key = JSON.stringify([snapshot.runId, call.tool_name, call.tool_input])
    const check =
      this.#late.get(key) ??
      this.#link.ask('beforeTool', snapshot, call).then((answer) => ({ call, answer }))
    this.#late.delete(key)
    const checked = await inTime(check)
    if (checked) return checked
    this.#late.set(key, check)
    return { call, answer: { verdict: { decision: 'deny', reason: TOO_LATE } } }
  }

  /** Returns what the model is to see in place of the output. */
  async #report(
    snapshot: Snapshot,
    { call, answer }: Checked,
    result: ToolResult,
  ): Promise<string | undefined> {
    const native = hasFailed(result) ? 'afterTool.failure' : 'afterTool'
    const tool_input = answer.input ?? call.tool_input
    const payload = { ...call, tool_input, tool_response: outputText(result) }
    return (await inTime(this.#link.ask(native, snapshot, payload)))?.output
  }
}

function withOutput(item: unknown, output: string | undefined): unknown {
  const { query, success } = fields(item)
  return output === undefined ? item : { query, success, result: output }
}
