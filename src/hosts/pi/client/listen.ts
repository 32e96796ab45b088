// What runs inside pi. It sends events with Claude Code's names for their fields.
import { randomUUID } from 'node:crypto'
import type { HostAnswer } from '../../../core/host.ts'
import type { ClaudePayload } from '../../claude-format/payload.ts'
import type { ClientFacts } from '../../in-process/contract.ts'
import type { Transport } from '../../in-process/transport.ts'
import { contentText } from '../../tools.ts'
import type { Context, CustomMessage, Message, Pi, ToolCall } from './api.ts'

export function listen(pi: Pi, transport: Transport): void {
  let turn: ClientFacts = {}
  let lastReply: Message | undefined

  /** Sends an event, and passes on the answer's message and context. */
  async function ask(
    native: string,
    context: Context,
    payload: ClaudePayload = {},
    facts = turn,
  ): Promise<HostAnswer> {
    const belay: ClientFacts = {
      directory: context.cwd,
      attended: context.hasUI,
      session: context.sessionManager.getSessionId(),
      model: context.model?.id,
      ...facts,
    }
    const answer = await transport.send(native, { ...payload, belay })
    if (answer.message) show(context, answer.message)
    if (answer.context) pi.sendMessage(hidden(answer.context), { triggerTurn: false })
    return answer
  }

  pi.on('session_start', async ({ reason }, context) => {
    if (reason === 'reload') return
    // `pi --continue` gives the same reason as a new session.
    const resumed = context.sessionManager.getEntries().some(({ type }) => type === 'message')
    await ask('session_start', context, {}, { resumed })
  })

  pi.on('input', async ({ text, source }, context) => {
    const next = { turn: randomUUID(), prompt: text, automated: source === 'extension' }
    const { verdict } = await ask('input', context, {}, next)
    if (verdict) show(context, verdict.reason)
    else turn = next
    return { action: verdict ? 'handled' : 'continue' }
  })

  pi.on('tool_call', async (call, context) => {
    const { verdict, input } = await ask('tool_call', context, toolFields(call))
    Object.assign(call.input, input)
    if (!verdict) return undefined
    const { decision, reason } = verdict
    const isApproved = decision === 'ask' && (await context.ui.confirm('Allow this call?', reason))
    return isApproved ? undefined : { block: true, reason }
  })

  pi.on('tool_result', async (result, context) => {
    const native = result.isError ? 'tool_result.failure' : 'tool_result'
    const payload = { ...toolFields(result), tool_response: contentText(result.content) }
    const { output } = await ask(native, context, payload)
    return output === undefined ? undefined : { content: [{ type: 'text', text: output }] }
  })

  pi.on('ui_prompt_start', async ({ kind }, context) => {
    const type = kind === 'confirm' ? 'permission_prompt' : 'elicitation_dialog'
    await ask('ui_prompt_start', context, { notification_type: type })
  })

  pi.on('session_before_compact', async ({ reason }, context) => {
    await ask('session_before_compact', context, { trigger: reason })
  })

  pi.on('session_compact', async (_, context) => {
    await ask('session_start', context, { source: 'compact' })
  })

  // This fires again for each retry, so it does not end the turn.
  pi.on('agent_end', ({ messages }) => {
    lastReply = messages.findLast(({ role }) => role === 'assistant')
  })

  pi.on('agent_before_settle', async ({ outcome, entries }, context) => {
    if (outcome !== 'completed') {
      await ask('agent_before_settle.failure', context, { error: lastReply?.errorMessage })
      return undefined
    }
    const payload = { last_assistant_message: contentText(lastReply?.content) }
    const answer = await ask('agent_before_settle', context, payload)
    if (!answer.continue) return undefined
    turn.continued = true
    const entry = { type: 'custom_message', ...hidden(answer.continue) }
    return { entries: [...entries, entry], continue: true }
  })

  pi.on('session_shutdown', async ({ reason }, context) => {
    if (reason !== 'reload') await ask('session_shutdown', context)
  })
}

function toolFields({ toolName, toolCallId, input }: ToolCall): ClaudePayload {
  return { tool_name: toolName, tool_use_id: toolCallId, tool_input: input }
}

/** A message that only the model sees. */
function hidden(content: string): CustomMessage {
  return { customType: 'belay', content, display: false }
}

function show({ hasUI, ui }: Context, message: string): void {
  if (hasUI) ui.notify(message)
  else process.stderr.write(`${message}\n`)
}
