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

function partOf(answer: Answer, body: Fields): Fields {
  if ('call' in answer) return { functionCall: { name: answer.call.name, args: answer.call.input } }
  // The client's classifiers retry, with pauses, until they get JSON.
  const wantsJson = fields(body.generationConfig).responseMimeType === 'application/json'
  return { text: wantsJson ? '{}' : answer.text }
}

export const geminiContent: Protocol = {
  endpoint: /:(generate|streamGenerate)Content$/,
  prompts: (body) => userTexts(body.contents, 'parts'),
  tools: (body) =>
    toolNames(list(body.tools).flatMap((tool) => list(fields(tool).functionDeclarations))),
  isAside: ({ body }) =>
    list(body.tools).every((tool) => list(fields(tool).functionDeclarations).length === 0),

  encode(answer, { path, body }) {
    const content = { role: 'model', parts: [partOf(answer, body)] }
    const response = {
      candidates: [{ index: 0, content, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: answer.inputTokens,
        candidatesTokenCount: OUTPUT_TOKENS,
        totalTokenCount: answer.inputTokens + OUTPUT_TOKENS,
      },
    }
    return path.endsWith(':streamGenerateContent') ? eventStream([response]) : json(response)
  },
}
