import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chunkSizes, payloads, trickle } from '../../../test/support/chunks.ts'
import { frameReply, readRequest } from './framing.ts'

const heading = (...variables) =>
  Buffer.from(['id', 'codex', 'Stop', ...variables, '', ''].join('\0'))

it('reads the same request from any chunks', async () => {
  await fc.assert(
    fc.asyncProperty(payloads, chunkSizes, async (payload, sizes) => {
      const bytes = Buffer.concat([heading('BELAY_OFF=é=🧗', 'BELAY_DEBUG='), payload])
      expect(await readRequest(trickle(bytes, sizes))).toEqual({
        id: 'id',
        host: 'codex',
        native: 'Stop',
        env: { BELAY_OFF: 'é=🧗', BELAY_DEBUG: undefined },
        payload,
      })
    }),
    { numRuns: 100 },
  )
})

it('drops the variables that Belay does not need', async () => {
  const request = await readRequest(Readable.from([heading('NODE_OPTIONS=--x', 'PATH=/x')]))
  expect(request.env).toEqual({})
  expect(request.payload).toHaveLength(0)
})

it('gives up on a heading that is torn or endless', async () => {
  expect(await readRequest(Readable.from([Buffer.from('id\0codex')]))).toBeUndefined()
  expect(await readRequest(trickle(Buffer.alloc(100_000, 'x'), [4096]))).toBeUndefined()
})

it('ends each field of a reply', () => {
  const framed = frameReply({ exitCode: 2, stdout: '{}\n', stderr: 'No.' })
  expect(framed.split('\0')).toEqual(['2', '{}\n', 'No.', ''])
})
