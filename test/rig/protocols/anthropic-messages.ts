import { type Fields, list } from '../../../src/core/json.ts'
import {
  type Answer,
  eventStream,
  json,
  OUTPUT_TOKENS,
  type Protocol,
  toolNames,
  userTexts,
} from './protocol.ts'

// A compaction request offers the usual tools, so only its wording gives it away.
const COMPACTION = /create a detailed summary of/i

function blockOf(answer: Answer): { whole: Fields; empty: Fields; delta: Fields } {
  if ('text' in answer) {
    return {
      whole: { type: 'text', text: answer.text },
      empty: { type: 'text', text: '' },
      delta: { type: 'text_delta', text: answer.text },
    }
  }
  const { name, input } = answer.call
  const whole = { type: 'tool_use', id: `toolu_${answer.id}`, name, input }
  const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) }
  return { whole, empty: { ...whole, input: {} }, delta }
}

export const anthropicMessages: Protocol = {
  endpoint: /\/v1\/messages$/,
  prompts: (body) => userTexts(body.messages),
  tools: (body) => toolNames(list(body.tools)),
  isAside: ({ body }) =>
    list(body.tools).length === 0 || COMPACTION.test(userTexts(body.messages).join('\n')),

  encode(answer, { body }) {
    const block = blockOf(answer)
    const usage = { input_tokens: answer.inputTokens, output_tokens: OUTPUT_TOKENS }
    const head = { id: `msg_${answer.id}`, type: 'message', role: 'assistant', model: body.model }
    const stop = { stop_reason: 'call' in answer ? 'tool_use' : 'end_turn', stop_sequence: null }
    if (!body.stream) return json({ ...head, ...stop, usage, content: [block.whole] })
    return eventStream([
      { type: 'message_start', message: { ...head, usage, content: [] } },
      { type: 'content_block_start', index: 0, content_block: block.empty },
      { type: 'content_block_delta', index: 0, delta: block.delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ])
  },
}
