// Stands in for Cursor's backend, which runs the agent's loop and has the client run each tool.
// It speaks Connect over HTTP/1.1: one long response carries the requests, and the client posts
// each of its answers.
import { EventEmitter, on, once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'
import { PORT } from '../model.ts'
import { encode, type Message } from './protobuf.ts'

export const MODEL = 'scripted'
const END_OF_STREAM = 2

const JSON_ANSWERS: Record<string, object> = {
  '/auth/exchange_user_api_key': { accessToken: 'dummy-token' },
  '/v1/models': { items: [{ id: MODEL, displayName: MODEL }] },
}

/** Plays one turn. The list that it returns fills with the client's answer to each request. */
export async function startBackend(requests: Message[], reply: string): Promise<string[]> {
  const answers: string[] = []
  const posts = new EventEmitter()
  const pending = [...requests.entries()]

  async function playTurn(response: ServerResponse): Promise<void> {
    response.writeHead(200, { 'content-type': 'application/connect+proto' })
    for (const [index, request] of pending.splice(0)) {
      const id = index + 1
      response.write(frame(encode({ 2: { 1: id, ...request } })))
      answers.push(await answerTo(posts, id))
    }
    const textDelta = { 1: { 1: { 1: reply } } }
    const turnEnded = { 1: { 14: {} } }
    for (const update of [textDelta, turnEnded]) response.write(frame(encode(update)))
    response.end(frame(Buffer.from('{}'), END_OF_STREAM))
  }

  const server = createServer(async (message, response) => {
    const path = message.url ?? ''
    const body = await bodyOf(message)
    if (path.endsWith('/RunSSE')) return playTurn(response)
    if (path.endsWith('/BidiAppend')) posts.emit('post', body)
    const json = JSON_ANSWERS[path]
    // No bytes are a valid message of any type.
    response.writeHead(200, { 'content-type': json ? 'application/json' : 'application/proto' })
    response.end(json && JSON.stringify(json))
  })
  await once(server.listen(PORT, '127.0.0.1'), 'listening')
  return answers
}

/** All that the client posts until it closes the request. Its strings can be read as they are. */
async function answerTo(posts: EventEmitter, id: number): Promise<string> {
  const streamClose = encode({ 5: { 1: { 1: id } } })
  let answer = ''
  for await (const [post] of on(posts, 'post')) {
    // A post holds its message in hexadecimal, as its first field.
    const hex = /[\da-f]{8,}/.exec(post.toString('latin1'))?.[0] ?? ''
    // The byte that gives its length may look like one more digit.
    const bytes = Buffer.from(hex.slice(hex.length % 2), 'hex')
    answer += bytes.toString()
    if (bytes.includes(streamClose)) break
  }
  return answer
}

async function bodyOf(message: IncomingMessage): Promise<Buffer> {
  const body = await buffer(message)
  return message.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body
}

function frame(payload: Buffer, flags = 0): Buffer {
  const head = Buffer.from([flags, 0, 0, 0, 0])
  head.writeUInt32BE(payload.length, 1)
  return Buffer.concat([head, payload])
}
