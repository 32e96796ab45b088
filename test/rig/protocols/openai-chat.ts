import { type Fields, fields, list } from '../../../src/core/json.ts'
import {
  type Answer,
  eventStream,
  json,
  OUTPUT_TOKENS,
  type Protocol,
  toolNames,
  userTexts,
} from './protocol.ts'

// Copilot's compaction request offers the usual tools, so only its wording gives it away.
const COMPACTION = /detailed summary of the conversation/i

function messageOf(answer: Answer): Fields {
  if ('text' in answer) return { role: 'assistant', content: answer.text }
  const call = {
    index: 0,
    id: `call_${answer.id}`,
    type: 'function',
    function: { name: answer.call.name, arguments: JSON.stringify(answer.call.input) },
  }
  return { role: 'assistant', content: null, tool_calls: [call] }
}

export const openaiChat: Protocol = {
  endpoint: /\/chat\/completions$/,
  prompts: (body) => userTexts(body.messages),
  tools: (body) =>
    toolNames(
      list(body.tools)
        .map(fields)
        .map((tool) => tool.function ?? tool.custom),
    ),
  isAside: ({ body }) =>
    list(body.tools).length === 0 || COMPACTION.test(userTexts(body.messages).join('\n')),

  encode(answer, { body }) {
    const message = messageOf(answer)
    const choice = { index: 0, finish_reason: 'call' in answer ? 'tool_calls' : 'stop' }
    const usage = {
      prompt_tokens: answer.inputTokens,
      completion_tokens: OUTPUT_TOKENS,
      total_tokens: answer.inputTokens + OUTPUT_TOKENS,
    }
    const head = { id: `chatcmpl-${answer.id}`, created: 1, model: body.model, usage }
    if (!body.stream) {
      return json({ ...head, object: 'chat.completion', choices: [{ ...choice, message }] })
    }
    return eventStream([
      { ...head, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] },
    ])
  },
}
