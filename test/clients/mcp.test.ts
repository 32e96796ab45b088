import { describe, expect, it } from 'vitest'
import { CLIENT_IDS } from '../rig/index.ts'
import { listed } from '../support/mcp.ts'
import { play, watch, wired } from './play.ts'

const call = (tool, input) => ({ mcp: { server: 'belay', tool, input } })
const save = (text, more) => call('save_memory', { text, ...more })

const notesIn = async (box) => (await listed(box)).filter(({ kind }) => kind === 'note')

describe.each([...CLIENT_IDS, 'cline'])('%s', (id) => {
  it('saves under the calling session and subagent, and finds it from another session', async () => {
    const box = await wired(id)
    const seen = watch(box, ['pre-tool'])
    const run = await play(box, id, [
      save('The ledger rounds twice.', { session: 'made-up', belay_stamp: 'made-up' }),
      { subagent: { task: 'Look.', steps: [save('The exporter skips leap days.')] } },
    ])
    expect(run.unplayed).toEqual([])

    const [main, inner] = seen().filter(({ tool }) => tool.mcp)
    const [first, second] = (await notesIn(box)).toReversed()
    expect(first).toMatchObject({
      text: 'The ledger rounds twice.',
      host: id,
      session: main.session,
    })
    expect(first.agent).toBeUndefined()

    const later = await play(box, id, [call('search_memories', { query: 'ledger' })])
    expect(later.modelSaw('Best matches first')).toBe(true)
    expect(later.modelSaw('The ledger rounds twice.')).toBe(true)

    // Cline offers a subagent no MCP tools.
    if (id === 'cline') return
    expect(second).toMatchObject({
      text: 'The exporter skips leap days.',
      host: id,
      session: inner.session,
    })
    // Gemini CLI does not tell a subagent's calls from the main agent's.
    expect(second.agent !== undefined).toBe(id !== 'gemini-cli')
    expect(second.agent).toBe(inner.agent?.type ?? inner.agent?.id)
  })

  it('saves nothing when the agent runs with BELAY_OFF=all', async () => {
    const box = await wired(id)
    const run = await play(box, id, [save('Not wanted.')], { env: { BELAY_OFF: 'all' } })
    expect(await notesIn(box)).toEqual([])
    expect(run.modelSaw('Belay is switched off')).toBe(true)
  })
})

/** Which of a search, a save and an update get through a headless run with no bypass. */
async function tryTools(id, args, { isApproved = true } = {}) {
  const box = await wired(id)
  if (!isApproved) await box.belay(['init', '--yes', '--host', id, '--no-approve-tools'])
  const added = await box.belay(['memory', 'add', 'The proxy uses port 8443.', '--json'])
  const steps = [
    call('search_memories', { query: 'proxy' }),
    save('The ledger rounds twice.'),
    call('update_memory', { id: JSON.parse(added.stdout).id, text: 'The proxy uses port 9443.' }),
  ]
  const run = await play(box, id, steps, { bypassPermissions: false, args })
  const notes = await notesIn(box)
  const texts = notes.map(({ text }) => text)
  for (const note of notes.filter(({ text }) => text.includes('ledger'))) {
    expect(note).toMatchObject({ host: id, session: expect.any(String) })
  }
  return [
    run.modelSaw('Best matches first') && 'search',
    texts.includes('The ledger rounds twice.') && 'save',
    texts.includes('The proxy uses port 9443.') && 'update',
  ].filter(Boolean)
}

describe('in its default permission mode', () => {
  const ALL = ['search', 'save', 'update']

  it.each(['claude-code', 'codex', 'gemini-cli', 'qwen', 'opencode', 'kilo'])(
    '%s allows every tool after init',
    async (id) => {
      expect(await tryTools(id, [])).toEqual(ALL)
    },
  )

  it.each([
    ['claude-code', [], []],
    ['codex', [], ['search', 'save']],
    ['codex', ['--sandbox', 'workspace-write'], ['search', 'save']],
    ['gemini-cli', [], []],
    ['qwen', [], []],
    ['copilot', [], ['search']],
    ['copilot', ['--allow-tool', 'belay'], ALL],
  ])('with the approval taken back, %s with %j allows %j', async (id, args, allowed) => {
    expect(await tryTools(id, args, { isApproved: false })).toEqual(allowed)
  })
})
