import { Readable } from 'node:stream'
import fc from 'fast-check'

const awkwardText = fc.string({ unit: fc.constantFrom(...'\\"{}\0é🧗a') })

export const payloads = fc
  .dictionary(awkwardText, fc.oneof(awkwardText, fc.dictionary(awkwardText, awkwardText)))
  .map((payload) => Buffer.from(JSON.stringify(payload)))

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 })

/** Gives the bytes in chunks of these sizes, and is never closed. */
export function trickle(bytes: Buffer, sizes: number[]): Readable {
  const stream = new Readable({ objectMode: true, read: () => undefined })
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length]
    stream.push(bytes.subarray(at, end))
    at = end
  }
  return stream
}
