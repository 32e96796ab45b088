import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { CALLS } from '../../src/ui/calls.ts'
import { sandbox } from '../support/index.ts'
import { startUi, tokenOf } from '../support/ui.ts'

async function started() {
  const { link, stop } = await startUi(sandbox())
  onTestFinished(stop)
  return link
}

async function send(link, path, { method = 'POST', key = '', body = '{}', ...changes } = {}) {
  const wanted = { origin: link.origin, authorization: `Bearer ${key}`, ...changes }
  const headers = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value))
  const sent = request(link.origin, { path, method, headers }).end(method === 'POST' ? body : '')
  const [response] = await once(sent, 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

async function keyFor(link) {
  return JSON.parse((await send(link, '/api/enter', { key: tokenOf(link) })).body).key
}

test('the token buys one key, once, and is no key itself', async () => {
  const link = await started()
  expect(link.hostname).toBe('127.0.0.1')
  expect((await send(link, '/api/enter', { key: 'wrong' })).status).toBe(401)
  for (const name of Object.keys(CALLS)) {
    expect((await send(link, `/api/${name}`, { key: tokenOf(link) })).status).toBe(401)
  }
  const first = await send(link, '/api/enter', { key: tokenOf(link) })
  expect(first.headers['set-cookie']).toBeUndefined()
  expect((await send(link, '/api/overview', JSON.parse(first.body))).status).toBe(200)
  expect((await send(link, '/api/enter', { key: tokenOf(link) })).status).toBe(401)
})

test('another Host or Origin is refused, even with the key', async () => {
  const link = await started()
  const key = await keyFor(link)
  const others = [
    { host: `example.test:${link.port}` },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { origin: '' },
  ]
  for (const other of others) {
    expect((await send(link, '/api/overview', { key, ...other })).status).toBe(403)
  }
  expect((await send(link, '/', { method: 'GET', host: 'example.test' })).status).toBe(403)
  const page = await send(link, '/', { method: 'GET' })
  expect(page.headers['content-security-policy']).toContain("default-src 'none'")
  expect(page.headers['content-security-policy']).toContain("trusted-types 'none'")
  expect(page.headers['cache-control']).toBe('no-store')
})

test('there is no call that allows code, and no file but the page', async () => {
  const link = await started()
  const key = await keyFor(link)
  const reading =
    'overview pulse active usage checkup sessions session timeline diff memories memory'
  expect(Object.keys(CALLS)).toEqual([...reading.split(' '), 'edit', 'supersede', 'forget', 'undo'])
  for (const name of ['allow', 'pass', 'constructor']) {
    expect((await send(link, `/api/${name}`, { key })).status).toBe(404)
  }
  for (const path of ['/../belay.cjs', '/api/overview']) {
    expect((await send(link, path, { key, method: 'GET' })).status).toBe(404)
  }
})

test('bad input is refused with its cause, and the server stays', async () => {
  const link = await started()
  const key = await keyFor(link)
  const causes = {
    '{': 'JSON',
    '{"project":"p","limit":-1}': 'limit',
    '{"project":"p","sql":1}': 'sql',
  }
  for (const [body, cause] of Object.entries(causes)) {
    const answer = await send(link, '/api/sessions', { key, body })
    expect(answer).toMatchObject({ status: 400, body: expect.stringContaining(cause) })
  }
  expect((await send(link, '/api/edit', { key, body: 'x'.repeat(2_000_001) })).status).toBe(413)
  expect((await send(link, '/api/overview', { key })).status).toBe(200)
})
