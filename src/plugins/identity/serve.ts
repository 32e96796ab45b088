import { createServer, type IncomingMessage } from 'node:http'
import { messageOf } from '../../core/errors.ts'
import type { Store } from '../../store/store.ts'
import { listenOnLoopback } from '../../system/loopback.ts'
import { accountNamed, didDocumentOf, identityDatabase } from './accounts.ts'
import { READ_CALLS, XrpcError, XrpcRequest } from './read-calls.ts'

const STATUS_CODES: Record<string, number> = {
  Forbidden: 403,
  NotFound: 404,
  MethodNotImplemented: 501,
}

/** Serves DID documents and the read calls on loopback, and returns the address. Nothing can be written. */
export async function serveIdentities(store: Store, port: number): Promise<string> {
  const server = createServer(async (request, response) => {
    try {
      const answer = await answerTo(request, store, address)
      const isCar = Buffer.isBuffer(answer)
      response.setHeader('content-type', isCar ? 'application/vnd.ipld.car' : 'application/json')
      response.end(isCar ? answer : JSON.stringify(answer))
    } catch (error) {
      const code = error instanceof XrpcError ? error.code : undefined
      response.writeHead(code ? (STATUS_CODES[code] ?? 400) : 500, {
        'content-type': 'application/json',
      })
      response.end(
        JSON.stringify({ error: code ?? 'InternalServerError', message: messageOf(error) }),
      )
    }
  })
  const address = `http://${await listenOnLoopback(server, port)}`
  return address
}

async function answerTo(
  { method, url = '/', headers }: IncomingMessage,
  store: Store,
  address: string,
): Promise<object> {
  const database = identityDatabase(store)
  const host = (headers.host ?? '').replace(/:\d+$/, '')
  const owner = accountNamed(database, `did:web:${host}`)
  // Any other name is a web page's, pointed at this machine.
  const isLocal = host === '127.0.0.1' || /(^|\.)localhost$/.test(host)
  if (!isLocal && !owner) throw new XrpcError('Forbidden', 'That host is not served here.')

  const { pathname, searchParams } = new URL(url, address)
  if (method === 'GET' && pathname === '/.well-known/did.json') {
    if (!owner) throw new XrpcError('NotFound', "The Host header must be a live DID's domain.")
    return didDocumentOf(owner, address)
  }
  const read = method === 'GET' && READ_CALLS.get(pathname.replace('/xrpc/com.atproto.', ''))
  if (!read) throw new XrpcError('MethodNotImplemented', 'Only the read calls are served.')
  return await read(new XrpcRequest(database, address, searchParams))
}
