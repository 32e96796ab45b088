import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { recordEntries } from '../../src/sessions/index.ts'
import { Store } from '../../src/store/store.ts'
import { homeAt } from '../../src/system/home.ts'
import { CALLS } from '../../src/ui/calls.ts'
import { sandbox } from '../support/index.ts'
import { guarded, ONE_SHOT, Session } from '../support/session.ts'
import { enter, startUi, tokenOf } from '../support/ui.ts'

async function started(box = sandbox()) {
  const { link, stop } = await startUi(box)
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
})

test('there is no call that allows code, and no file but the page', async () => {
  const link = await started()
  const key = await keyFor(link)
  const reading = ['overview', 'usage', 'checkup', 'sessions', 'timeline', 'memories', 'memory']
  expect(Object.keys(CALLS)).toEqual([...reading, 'edit', 'forget'])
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

test('a timeline tells the prompt, what it recalled and why, the denial and the reply', async () => {
  const box = await guarded(ONE_SHOT)
  await new Session(box).learn()
  const later = new Session(box, 'codex')
  await later.recall()
  await later.shell('make deploy')
  await later.stop('The lock expired early in checkout_test, so LOCK_TTL is now 30 seconds.')

  const call = await enter(await started(box))
  const { project } = box
  const { items } = await call('sessions', { project })
  expect(items).toMatchObject([
    { host: 'codex', turns: 1, denials: 1, title: expect.stringContaining('flaky again') },
    { host: 'claude-code', denials: 0 },
  ])
  const { steps } = await call('timeline', { project, host: 'codex', session: later.id })
  expect(steps).toMatchObject([
    { event: 'prompt', text: 'checkout_test is flaky again. The Redis lock?' },
    { mentions: [{ host: 'claude-code', shared: expect.arrayContaining(['flaky', 'Redis']) }] },
    { type: 'DENIED', command: 'make deploy' },
    { event: 'turn-end', text: expect.stringContaining('30 seconds') },
  ])
  const { days, samples } = await call('usage')
  expect(samples).toBe(5)
  expect(days.flatMap(({ context }) => Object.keys(context))).toContain('codex')
})

test('a turn is shown as it was said, as it was edited, and not at all once forgotten', async () => {
  const box = await guarded(ONE_SHOT)
  const session = new Session(box)
  const prompt = 'Why does the invoice export print this?\n\n→ render_pdf timed out'
  const reply = 'render_pdf loaded the fonts for every page. They are cached now.'
  await session.prompt(prompt)
  await session.stop(reply)

  const call = await enter(await started(box))
  const { project } = box
  const texts = async () => {
    const { steps } = await call('timeline', { project, host: 'claude-code', session: session.id })
    return steps.map(({ text }) => text)
  }
  expect(await texts()).toEqual([prompt, reply])
  const [{ id }] = (await call('memories', { project })).items
  await call('edit', { project, id, text: 'Why is it slow?\n\n→ Fonts.' })
  expect(await texts()).toEqual(['Why is it slow?', 'Fonts.'])
  await call('forget', { project, id })
  expect(await texts()).toEqual([undefined, undefined])
  expect((await call('sessions', { project })).items[0].title).toBeUndefined()
})

test('the pages of a long timeline hold each step once, in order', async () => {
  const box = await guarded(ONE_SHOT)
  const session = new Session(box)
  await session.prompt('Rename the cart module')
  const where = { project: box.project, host: 'claude-code', session: session.id }
  const commands = Array.from({ length: 450 }, (_, index) => `echo ${index}`)
  const store = new Store(box.belayHome)
  const calls = commands.map((command) => ({ type: 'ACTION', tool: 'Bash', command }))
  await recordEntries(homeAt(box.belayHome), store, {
    source: { ...where, projectId: box.project, id: 'calls', name: 'mcp' },
    entries: calls,
    retention: { keep_days: 1, keep_entries: 1000 },
  })
  store.close()

  const call = await enter(await started(box))
  const pages = [await call('timeline', where)]
  while (pages[0].earlier)
    pages.unshift(await call('timeline', { ...where, before: pages[0].earlier }))
  expect(pages).toHaveLength(3)
  const told = pages.flatMap(({ steps }) => steps.map((step) => step.command ?? step.event))
  expect(told).toEqual(['prompt', ...commands])
})

test('every project can be reached, starting with the current one', async () => {
  const box = sandbox()
  const other = box.repository('another')
  await box.belay(['memory', 'add', 'Releases are cut on Tuesdays'], { cwd: other })
  const call = await enter(await started(box))
  expect((await call('overview')).projects.map(({ id }) => id)).toEqual([box.project, other])
  expect((await call('memories', { project: box.project })).items).toEqual([])
  expect((await call('memories', { project: other, query: 'release' })).items).toHaveLength(1)
})

test('a search can be narrowed to lessons or to pins', async () => {
  const box = sandbox()
  await box.belay(['lesson', 'add', 'Check the migrations first'])
  await box.belay(['lesson', 'add', 'Never deploy during the import'])
  await box.belay(['memory', 'add', '--pin', 'A migration is named by its date'])
  const call = await enter(await started(box))
  const found = async (filter) => {
    const { items } = await call('memories', {
      project: box.project,
      query: 'migration',
      ...filter,
    })
    return items.map(({ kind }) => kind).sort()
  }
  expect(await found({})).toEqual(['lesson', 'note'])
  expect(await found({ kind: 'lesson' })).toEqual(['lesson'])
  expect(await found({ pinned: true })).toEqual(['note'])
})
