import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chunkSizes, payloads, trickle } from '../../test/support/chunks.ts'
import { LARGEST_PAYLOAD, parsePayload, readPayload } from './payload.ts'

it('reads the same payload from any chunks, without waiting for the end', async () => {
  await fc.assert(
    fc.asyncProperty(payloads, chunkSizes, async (payload, sizes) => {
      expect(await readPayload(trickle(payload, sizes))).toEqual(payload)
    }),
    { numRuns: 200 },
  )
})

it('gives what there is when the stream ends early', async () => {
  const torn = Buffer.from('{"a":"}')
  expect(await readPayload(Readable.from([torn]))).toEqual(torn)
})

it('stops reading past the limit, and refuses', async () => {
  const chunk = Buffer.alloc(LARGEST_PAYLOAD / 2, 'x')
  const stream = Readable.from([chunk, chunk, chunk])
  const bytes = await readPayload(stream, Buffer.from('{"a":"'))
  expect(bytes.length).toBeLessThan(chunk.length * 3)
  expect(() => parsePayload(bytes)).toThrow('64 MiB')
})

it('parses through byte order marks and line endings', () => {
  expect(parsePayload(Buffer.from('\ufeff\ufeff{"a":\r\n1}\r\n'))).toEqual({ a: 1 })
})

it.each([
  [' \n', /^it is empty$/],
  ['{"secret', /^it is not valid JSON$/],
  ['["secret"]', /^it is not a JSON object$/],
  ['null', /^it is not a JSON object$/],
])('refuses %j without quoting it', (input, error) => {
  expect(() => parsePayload(Buffer.from(input))).toThrow(error)
})
