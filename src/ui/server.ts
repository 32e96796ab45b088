import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { secureHeaders } from 'hono/secure-headers'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import * as v from 'valibot'
import { messageOf, UserError } from '../core/errors.ts'
import { StaleEditError } from '../plugins/memory/edit.ts'
import { listenOnLoopback } from '../system/loopback.ts'
import { builtFile } from '../system/package.ts'
import { CALLS } from './calls.ts'
import type { PageContext } from './context.ts'
import { Gate } from './gate.ts'
import { type CallName, INPUTS, type Input } from './inputs.ts'

/** Room for the longest memory, with every character escaped. */
const LONGEST_BODY = 2_000_000

const FILES = ['main.js', 'style.css', 'icon.svg']
/** The page's own router tells these apart. */
const VIEWS = ['/', '/sessions', '/memories', '/health']

const SELF = ["'self'"]
const NONE = ["'none'"]
const HEADERS = {
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  // Under the default, `no-referrer`, a browser would not name the origin of a call.
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
}

/** Serves the page until the process ends. Returns the link that opens it, once. */
export async function servePage(context: PageContext, port: number): Promise<string> {
  const gate = new Gate()
  const server = createServer()
  const address = new URL(`http://${await listenOnLoopback(server, port)}`)
  server.on('request', getRequestListener(createApp(context, address, gate).fetch))
  return `${address}#token=${gate.token}`
}

function createApp(context: PageContext, address: URL, gate: Gate): Hono {
  const app = new Hono()
  app.onError((error, c) => refuse(c, statusOf(error), messageOf(error)))
  app.notFound((c) => refuse(c, 404, 'There is no such page or call.'))
  app.use(secureHeaders(HEADERS), async (c, next) => {
    c.header('cache-control', 'no-store')
    const isHere = c.req.header('host') === address.host
    return isHere ? next() : refuse(c, 403, `This page is only at ${address}.`)
  })
  for (const path of VIEWS) app.get(path, serveStatic({ path: builtFile('page/index.html') }))
  for (const name of FILES) app.get(`/${name}`, serveStatic({ path: builtFile(`page/${name}`) }))

  // Reads are posted too: a browser then always names the origin.
  app.post('*', async (c, next) => {
    const isOwn = c.req.header('origin') === address.origin
    return isOwn ? next() : refuse(c, 403, 'Only the page itself may call.')
  })
  app.post('/api/enter', (c) => {
    const key = gate.exchange(credentialOf(c))
    return key ? c.json({ key }) : refuse(c, 401, 'This link has been used, or is not whole.')
  })
  app.post(
    '/api/*',
    async (c, next) =>
      gate.admits(credentialOf(c))
        ? next()
        : refuse(c, 401, 'This page needs the link that Belay printed.'),
    bodyLimit({ maxSize: LONGEST_BODY, onError: refuseLongBody }),
  )
  for (const name of Object.keys(CALLS) as CallName[]) {
    app.post(`/api/${name}`, async (c) => c.json(await answer(context, name, await c.req.text())))
  }
  return app
}

async function answer<Name extends CallName>(
  context: PageContext,
  name: Name,
  body: string,
): Promise<object> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), INPUTS[name]), body)
  if (!parsed.success) throw new UserError(v.summarize(parsed.issues))
  context.store.dropReplaced()
  return await CALLS[name](context, parsed.output as Input<Name>)
}

function credentialOf(c: Context): string {
  return c.req.header('authorization')?.replace(/^Bearer /, '') ?? ''
}

function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof StaleEditError) return 409
  return error instanceof UserError ? 400 : 500
}

function refuseLongBody(c: Context): Response {
  // The rest of the body is never read, so the connection cannot carry another call.
  c.header('connection', 'close')
  return refuse(c, 413, `A call may be ${LONGEST_BODY} bytes long at most.`)
}

function refuse(c: Context, status: ContentfulStatusCode, error: string): Response {
  return c.json({ error }, status)
}
