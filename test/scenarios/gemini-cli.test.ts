import { expect, test } from 'vitest'
import { recorded, sandbox } from '../support/index.ts'

test('Gemini CLI continues each turn once, though its own flag is stuck at false', async () => {
  const box = sandbox()
  await box.init('gemini-cli')
  box.hook('nag', `{ 'turn-end': () => ({ continue: 'Check the changelog.' }) }`)
  let seconds = 0
  async function send(native, changes) {
    const timestamp = new Date(++seconds * 1000)
    const payload = { ...recorded(box, 'gemini-cli', native), timestamp, ...changes }
    return JSON.parse((await box.send('gemini-cli', native, payload)).stdout || '{}')
  }

  for (const prompt of ['One.', 'Two.']) {
    await send('BeforeAgent', { prompt })
    const { reason } = await send('AfterAgent', { stop_hook_active: false })
    expect(reason).toContain('Check the changelog.')
    await send('BeforeAgent', { prompt: reason })
    expect(await send('AfterAgent', { stop_hook_active: false })).toEqual({})
  }
})
