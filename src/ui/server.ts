import { readFileSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import { messageOf, UserError } from '../core/errors.ts'
import { StaleEditError } from '../plugins/memory/edit.ts'
import { listenOnLoopback } from '../system/loopback.ts'
import { builtFile } from '../system/package.ts'
import { CALLS } from './calls.ts'
import type { PageContext } from './context.ts'
import { Gate } from './gate.ts'

/** Room for the longest memory, with every character escaped. */
const LONGEST_BODY = 2_000_000

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

const FILES = new Map([
  ['/', { name: 'index.html', type: 'text/html' }],
  ['/main.js', { name: 'main.js', type: 'text/javascript' }],
  ['/style.css', { name: 'style.css', type: 'text/css' }],
  ['/icon.svg', { name: 'icon.svg', type: 'image/svg+xml' }],
])

interface Reply {
  status: number
  type: string
  body: string
}

/** Serves the page until the process ends. Returns the link that opens it, once. */
export async function servePage(context: PageContext, port: number): Promise<string> {
  const gate = new Gate()
  const server = createServer()
  const address = new URL(`http://${await listenOnLoopback(server, port)}`)
  server.on('request', async (request, response) => {
    const { status, type, body } = await answer(request, address, gate, context).catch((error) =>
      refusal(statusOf(error), messageOf(error)),
    )
    response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body)
  })
  return `${address}#token=${gate.token}`
}

async function answer(
  request: IncomingMessage,
  address: URL,
  gate: Gate,
  context: PageContext,
): Promise<Reply> {
  const { method, url = '', headers } = request
  if (headers.host !== address.host) return refusal(403, `This page is only at ${address}.`)
  const file = method === 'GET' && FILES.get(url)
  if (file) {
    const body = readFileSync(builtFile(`page/${file.name}`), 'utf8')
    return { status: 200, type: file.type, body }
  }

  // Reads are posted too: a browser then always names the origin.
  if (method !== 'POST') return refusal(404, 'There is no such page.')
  if (headers.origin !== address.origin) return refusal(403, 'Only the page itself may call.')
  const credential = headers.authorization?.replace(/^Bearer /, '') ?? ''
  if (url === '/api/enter') {
    const key = gate.exchange(credential)
    return key ? json(200, { key }) : refusal(401, 'This link has been used, or is not whole.')
  }
  if (!gate.admits(credential)) return refusal(401, 'This page needs the link that Belay printed.')

  const call = Object.entries(CALLS).find(([name]) => url === `/api/${name}`)?.[1]
  if (!call) return refusal(404, 'There is no such call.')
  const isBounded = Number(headers['content-length']) <= LONGEST_BODY
  if (!isBounded)
    return refusal(413, `A call must state a length of at most ${LONGEST_BODY} bytes.`)
  const body = await text(request)
  context.store.dropReplaced()
  return json(200, await call(context, body))
}

function statusOf(error: unknown): number {
  if (error instanceof StaleEditError) return 409
  return error instanceof UserError ? 400 : 500
}

function json(status: number, value: unknown): Reply {
  return { status, type: 'application/json', body: JSON.stringify(value) }
}

function refusal(status: number, error: string): Reply {
  return json(status, { error })
}
