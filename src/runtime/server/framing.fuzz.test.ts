import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chunkSizes, payloads, trickle } from '../../../test/support/chunks.ts'
import { fileSystemId } from '../../system/file-system.ts'
import { frameReply, LARGEST_HEADING, readRequest } from './framing.ts'

const START = `id\0codex\0Stop\0${fileSystemId()}\0`
const HEADING = Buffer.from(`${START}BELAY_OFF=\0\0`)
const awkwardText = fc.string({ unit: fc.constantFrom(...'\0\0={}"é a') })

function readToEnd(bytes, sizes) {
  const stream = trickle(bytes, sizes)
  stream.push(null)
  return readRequest(stream)
}

it('gives what came of a request that is cut short, or nothing if its heading is', async () => {
  const property = fc.asyncProperty(payloads, fc.nat(), chunkSizes, async (payload, cut, sizes) => {
    const whole = Buffer.concat([HEADING, payload])
    const sent = whole.subarray(0, cut % whole.length)
    const expected = sent.length < HEADING.length ? undefined : sent.subarray(HEADING.length)
    expect((await readToEnd(sent, sizes))?.payload).toEqual(expected)
  })
  await fc.assert(property, { numRuns: 300 })
})

it('reads the same heading from garbage in any chunks', async () => {
  const garbage = fc
    .oneof(awkwardText, fc.uint8Array())
    .map((each) => Buffer.concat([Buffer.from(START), Buffer.from(each)]))
  const property = fc.asyncProperty(garbage, chunkSizes, async (bytes, sizes) => {
    const { payload: _, ...whole } = (await readToEnd(bytes, [bytes.length])) ?? {}
    expect((await readToEnd(bytes, sizes)) ?? {}).toMatchObject(whole)
    expect('id' in whole).toBe(bytes.includes('\0\0'))
  })
  await fc.assert(property, { numRuns: 500 })
})

it('refuses an oversized heading in any chunks', async () => {
  const lengths = fc.integer({ min: LARGEST_HEADING, max: 2 * LARGEST_HEADING })
  const sizes = fc.array(fc.integer({ min: 30_000, max: 300_000 }), { minLength: 1 })
  const property = fc.asyncProperty(lengths, sizes, async (length, each) => {
    const bytes = Buffer.from(`${START}X=${'x'.repeat(length)}\0\0{}`)
    expect((await readToEnd(bytes, each))?.id.length).toBeUndefined()
  })
  await fc.assert(property)
})

it('frames any reply as exactly three fields', () => {
  const property = fc.property(awkwardText, awkwardText, (stdout, stderr) => {
    expect(frameReply({ exitCode: 2, stdout, stderr }).split('\0')).toHaveLength(4)
  })
  fc.assert(property)
})
