import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { type Fields, fields, list } from '../../src/core/json.ts'
import type { Incoming, Protocol } from './protocols/protocol.ts'
import type { Lane, Reply, Step } from './script.ts'

/** Every run has a network of its own, so one fixed port serves them all. */
export const PORT = 18_080
export const MODEL_URL = `http://127.0.0.1:${PORT}`
export const DUMMY_KEY = 'dummy-key-for-the-scripted-model'

/** The reply to every request for a title or a summary. */
export const ASIDE_TEXT = 'A scripted summary.'
const USUAL_INPUT_TOKENS = 100

export interface ModelRequest {
  /** An aside asks for a title, a summary or the last call again, and uses up no step. */
  kind: 'main' | 'subagent' | 'aside'
  body: Fields
}

export interface ScriptedModel {
  requests: ModelRequest[]
  unplayed(): Step[]
}

/** Serves the lanes' replies, each once, until the process ends. */
export async function startModel(
  protocol: Protocol,
  lanes: Lane[],
  failWith?: number,
): Promise<ScriptedModel> {
  const requests: ModelRequest[] = []
  const lastReplies = new Map<Lane, Reply>()

  function laneOf(request: Incoming): Lane | undefined {
    if (protocol.isAside(request)) return undefined
    const prompts = protocol.prompts(request.body).join('\n')
    return lanes.find(({ marker }) => marker === undefined || prompts.includes(marker))
  }

  function replyTo(request: Incoming): Reply {
    const lane = laneOf(request)
    const repeated = lane && asksToRepeat(request, lane) ? lastReplies.get(lane) : undefined
    const agent = lane?.marker ? 'subagent' : 'main'
    requests.push({ kind: lane && !repeated ? agent : 'aside', body: request.body })
    if (!lane) return { text: ASIDE_TEXT }
    const reply = repeated ?? lane.turns.shift()?.reply ?? lane.whenExhausted
    lastReplies.set(lane, reply)
    return reply
  }

  const server = createServer(async (message, response) => {
    const path = new URL(message.url ?? '/', MODEL_URL).pathname
    if (message.method !== 'POST' || !protocol.endpoint.test(path)) {
      response.writeHead(404).end()
      return
    }
    if (failWith) {
      const error = { code: failWith, message: 'A scripted failure.' }
      response.writeHead(failWith, { 'content-type': 'application/json', 'retry-after': '1' })
      response.end(JSON.stringify({ error }))
      return
    }
    const request = { path, headers: message.headers, body: fields(await json(message)) }
    const { inputTokens = USUAL_INPUT_TOKENS, httpError, ...content } = replyTo(request)
    if (httpError) {
      response.writeHead(httpError).end()
      return
    }
    const id = randomBytes(8).toString('hex')
    const { contentType, body } = protocol.encode({ ...content, inputTokens, id }, request)
    response.writeHead(200, { 'content-type': contentType }).end(body)
  })
  await once(server.listen(PORT, '127.0.0.1'), 'listening')

  return {
    requests,
    unplayed: () => [...new Set(lanes.flatMap((lane) => lane.turns.map((turn) => turn.step)))],
  }
}

function asksToRepeat({ body }: Incoming, { repeatsOn }: Lane): boolean {
  if (!repeatsOn) return false
  const messages = list(body.messages)
  const lastReply = messages.findLastIndex((message) => fields(message).role === 'assistant')
  return JSON.stringify(messages.slice(lastReply + 1)).includes(repeatsOn)
}
