import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { linesOf } from './lines.ts'

it('gives the same lines however the stream is cut, and nothing for one that is too long', async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom(...'ab\n') }))
  const property = fc.asyncProperty(chunks, async (texts) => {
    const stream = Readable.from([...texts, 'z'].map((text) => Buffer.from(text)))
    const lines = []
    for await (const line of linesOf(stream, 4)) lines.push(line?.toString())
    const whole = `${texts.join('')}z`.split('\n')
    expect(lines).toEqual(whole.map((line) => (line.length > 4 ? undefined : line)))
  })
  await fc.assert(property)
})
