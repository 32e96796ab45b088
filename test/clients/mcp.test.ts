import { describe, expect, it } from 'vitest'
import { CLIENT_IDS } from '../rig/index.ts'
import { listed } from '../support/mcp.ts'
import { play, watch, wired } from './play.ts'

const call = (tool, input) => ({ mcp: { server: 'belay', tool, input } })
const save = (text, more) => call('save_memory', { text, ...more })

const notesIn = async (box) => (await listed(box)).filter(({ kind }) => kind === 'note')

describe.each(CLIENT_IDS)('%s', (id) => {
  it('saves under the calling session and subagent, and finds it from another session', async () => {
    const box = await wired(id)
    const seen = watch(box, ['pre-tool'])
    const run = await play(box, id, [
      save('The ledger rounds twice.', { session: 'made-up', belay_stamp: 'made-up' }),
      { subagent: { task: 'Look.', steps: [save('The exporter skips leap days.')] } },
    ])
    expect(run.unplayed).toEqual([])

    const [main, inner] = seen().filter(({ tool }) => tool.mcp)
    const [second, first] = await notesIn(box)
    expect(first).toMatchObject({
      text: 'The ledger rounds twice.',
      host: id,
      session: main.session,
    })
    expect(first.agent).toBeUndefined()
    expect(second).toMatchObject({
      text: 'The exporter skips leap days.',
      host: id,
      session: inner.session,
    })
    // Gemini CLI does not tell a subagent's calls from the main agent's.
    expect(second.agent !== undefined).toBe(id !== 'gemini-cli')
    expect(second.agent).toBe(inner.agent?.type ?? inner.agent?.id)

    const later = await play(box, id, [call('search_memories', { query: 'ledger' })])
    expect(later.modelSaw('Best matches first')).toBe(true)
    expect(later.modelSaw('The ledger rounds twice.')).toBe(true)
  })

  it('saves nothing when the agent runs with BELAY_OFF=all', async () => {
    const box = await wired(id)
    const run = await play(box, id, [save('Not wanted.')], { env: { BELAY_OFF: 'all' } })
    expect(await notesIn(box)).toEqual([])
    expect(run.modelSaw('Belay is switched off')).toBe(true)
  })
})
