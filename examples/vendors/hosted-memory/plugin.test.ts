import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { testAgent } from 'belay-hooks/testing'
import { expect, it, onTestFinished } from 'vitest'
import plugin from './plugin.ts'

async function agentWith(answer: RequestListener, deadline = 4, key = 'key') {
  const server = createServer(answer).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return testAgent(plugin, { settings: { url, deadline }, env: { HOSTED_MEMORY_KEY: key } })
}

it('stores only the turns that a person began', async () => {
  const paths: unknown[] = []
  const agent = await agentWith((request, response) => {
    paths.push(request.url)
    response.end('{}')
  })
  await agent.fire('turn-end', { prompt: 'A job has ended.', origin: 'automated' })
  expect(paths).toEqual([])
  await agent.fire('turn-end', { prompt: 'Rename it.', origin: 'human' })
  expect(paths).toEqual(['/turns'])
})

it('lets a prompt go ahead when the service stalls', async () => {
  const agent = await agentWith((_, response) => void response.write('{'), 0.1)
  expect(await agent.fire('prompt', { prompt: 'Hello' })).toEqual({
    reports: [expect.stringContaining('aborted')],
  })
})

it('does nothing without a key', async () => {
  const agent = await agentWith((_, response) => void response.end('{"memories":["A"]}'), 4, '')
  expect(await agent.fire('prompt', { prompt: 'Hello' })).toEqual({})
})
