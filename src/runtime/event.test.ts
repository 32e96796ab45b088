import { expect, test } from 'vitest'
import { sampleEvent } from '../core/sample.ts'
import { copilot } from '../hosts/copilot/index.ts'
import { addTranscriptFacts } from './event.ts'

async function turnEndWith(lastTurn) {
  const event = sampleEvent('turn-end', {})
  const decoded = { attended: false, transcript: 'transcript' }
  await addTranscriptFacts(event, { host: copilot, decoded }, { lastTurn })
  return event
}

test('a turn gets the reply that its transcript receives a moment late', async () => {
  const readings = [{}, { prompt: 'Go.' }, { prompt: 'Go.', reply: 'Done.' }]
  expect(await turnEndWith(() => readings.shift())).toMatchObject({ prompt: 'Go.', reply: 'Done.' })
})

test('a turn that never gets a reply still ends', async () => {
  const event = await turnEndWith(() => ({ prompt: 'Go.' }))
  expect(event).toMatchObject({ prompt: 'Go.', reply: undefined })
})
