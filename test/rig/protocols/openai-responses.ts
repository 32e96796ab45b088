import { type Fields, fields, list, text } from '../../../src/core/json.ts'
import { type Answer, eventStream, OUTPUT_TOKENS, type Protocol, userTexts } from './protocol.ts'

function itemOf(answer: Answer): Fields {
  if ('text' in answer) {
    const content = [{ type: 'output_text', text: answer.text }]
    return { type: 'message', id: `msg_${answer.id}`, role: 'assistant', content }
  }
  const { name, namespace, input } = answer.call
  const call = { call_id: `call_${answer.id}`, name, namespace }
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) }
}

/** A subagent's task arrives as a message from another agent. */
function agentMessages(input: unknown): string[] {
  return list(input)
    .filter((item) => fields(item).type === 'agent_message')
    .map((item) => JSON.stringify(item))
}

/** A tool that the vendor runs has only a type. `functions` is the default namespace. */
function namesOf(tool: Fields): string[] {
  if (tool.type !== 'namespace') return [String(tool.name ?? tool.type)]
  const prefix = tool.name === 'functions' ? '' : `${tool.name}__`
  return list(tool.tools).map((inner) => prefix + fields(inner).name)
}

export const openaiResponses: Protocol = {
  endpoint: /\/v1\/responses$/,
  prompts: (body) => [...userTexts(body.input), ...agentMessages(body.input)],
  tools: (body) =>
    [body, ...list(body.input)]
      .flatMap((holder) => list(fields(holder).tools))
      .flatMap((tool) => namesOf(fields(tool))),

  isAside({ headers }) {
    const turn = fields(JSON.parse(text(headers['x-codex-turn-metadata']) ?? '{}'))
    return turn.thread_source === 'thread_title' || turn.request_kind === 'compaction'
  },

  encode(answer) {
    const id = `resp_${answer.id}`
    const usage = {
      input_tokens: answer.inputTokens,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: answer.inputTokens + OUTPUT_TOKENS,
    }
    return eventStream([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: itemOf(answer) },
      { type: 'response.completed', response: { id, usage } },
    ])
  },
}
