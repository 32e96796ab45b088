import { expect, test } from 'vitest'
import { copilot } from '../hosts/copilot/index.ts'
import { buildEvent } from './event.ts'

const decoded = {
  cwd: '/',
  attended: false,
  transcript: 'transcript',
  data: { name: 'turn-end', continued: false },
}
const request = { id: 'id', native: 'agentStop', payload: Buffer.alloc(0) }

test('a turn gets the reply that its transcript receives a moment late', async () => {
  const readings = [{ prompt: 'Go.' }, { prompt: 'Go.' }, { prompt: 'Go.', reply: 'Done.' }]
  const event = await buildEvent(copilot, decoded, request, { lastTurn: () => readings.shift() })
  expect(event).toMatchObject({ prompt: 'Go.', reply: 'Done.' })
})

test('a turn that never gets a reply still ends', async () => {
  const event = await buildEvent(copilot, decoded, request, { lastTurn: () => ({ prompt: 'Go.' }) })
  expect(event).toMatchObject({ prompt: 'Go.', reply: undefined })
})
