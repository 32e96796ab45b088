import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chunkSizes, payloads, trickle } from '../../../test/support/chunks.ts'
import { fileSystemId } from '../../system/file-system.ts'
import { frameReply, LARGEST_HEADING, readRequest } from './framing.ts'

const heading = (...variables) =>
  Buffer.from(['id', 'codex', 'Stop', fileSystemId(), ...variables, '', ''].join('\0'))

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

it('keeps every variable of a large environment', async () => {
  const long = 'x'.repeat(500_000)
  const bytes = Buffer.concat([heading(`LONG=${long}`, 'PATH=/x'), Buffer.from('{}')])
  const request = await readRequest(trickle(bytes, [65_536]))
  expect(request).toMatchObject({ env: { LONG: long, PATH: '/x' } })
})

it.each([
  ['sees other files', '1 2 mnt:[3]'],
  ['does not say which files it sees', 'BELAY_OFF='],
])('turns away a relay that %s', async (_, field) => {
  const bytes = Buffer.from(['id', 'codex', 'Stop', field, '', '{}'].join('\0'))
  expect(await readRequest(Readable.from([bytes]))).toBeUndefined()
})

it('gives up on a heading that is torn or endless', async () => {
  expect(await readRequest(Readable.from([Buffer.from('id\0codex')]))).toBeUndefined()
  const endless = Buffer.alloc(LARGEST_HEADING + 1, 'x')
  expect(await readRequest(trickle(endless, [65_536]))).toBeUndefined()
})

it('ends each field of a reply', () => {
  const framed = frameReply({ exitCode: 2, stdout: '{}\n', stderr: 'No.' })
  expect(framed.split('\0')).toEqual(['2', '{}\n', 'No.', ''])
})
