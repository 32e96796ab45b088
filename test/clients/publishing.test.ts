import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ALL_CLIENT_IDS, addMcpServer, isInstalled } from '../rig/index.ts'
import { MEMORY_URL } from '../rig/publishing/memory-service.ts'
import { setJson } from '../rig/settings.ts'
import { sandbox } from '../support/index.ts'
import { marketplace } from './marketplace.ts'
import { play } from './play.ts'

const gate = (word) => `
import { definePlugin } from 'belay-hooks'
export default definePlugin({
  name: 'the-gate',
  variables: ['GATE_KEY'],
  hooks: {
    'pre-tool': ({ tool }, { state }) => {
      if (!tool.commands.some(({ args }) => args.includes('${word}'))) return
      state.project.update('denials', (count = 0) => count + 1)
      return { decision: 'deny', reason: 'The gate stops ${word}.' }
    },
  },
  tools: {
    denials: {
      description: 'Count the denials.',
      run: (_, { state, env }) => \`Denials: \${state.project.get('denials')}, key: \${env.GATE_KEY}\`,
    },
  },
})`

const NOTES = `
import { definePlugin } from 'belay-hooks'
export default definePlugin({
  name: 'notes',
  tools: { search_notes: { description: 'Search.', run: () => 'No notes.' } },
})`

const GATE_SERVER = {
  'claude-code': 'plugin_the-gate_the_gate',
  codex: 'the_gate',
  copilot: 'the_gate',
  pi: 'the_gate',
}

describe.each(ALL_CLIENT_IDS)('%s', { timeout: 480_000 }, (id) => {
  test.runIf(isInstalled(id))('installs, runs, updates and removes built plugins', async () => {
    const box = sandbox()
    const { publish, type } = marketplace(box, id)
    const has = (file) => existsSync(join(box.project, file))
    const steps = [{ shell: 'touch first' }, { shell: 'touch second' }]

    const examples = ['gated-reminders', 'hosted-memory']
    for (const name of examples) await publish(name, resolve(`examples/vendors/${name}/plugin.ts`))
    await publish('the-gate', box.write('gate.ts', gate('first')))
    const notes = await publish('notes', box.write('notes.ts', NOTES))
    addMcpServer(id, box.home, 'notes', [process.execPath, join(notes, 'plugin/hooks/mcp.cjs')])
    box.write('.belay/config.toml', `[hosted-memory]\nurl = "${MEMORY_URL}"\ndeadline = 4\n`)
    for (const name of ['the-gate', ...examples]) await type('install', name)

    const server = GATE_SERVER[id] ?? 'the-gate'
    const first = await play(
      box,
      id,
      [
        ...steps,
        { mcp: { server, tool: 'denials', input: {} } },
        { mcp: { server: 'notes', tool: 'search_notes', input: {} } },
      ],
      {
        env: { GATE_KEY: 'k1', HOSTED_MEMORY_KEY: 'k2' },
        service: resolve('test/rig/publishing/memory-service.ts'),
      },
    )
    expect([has('first'), has('second')]).toEqual([false, true])
    for (const text of ['The gate stops first', 'Denials: 1, key: k1', 'heron']) {
      expect.soft(first.modelSaw(text), text).toBe(true)
    }
    expect.soft(first.modelSaw('notes-memory'), 'the skill').toBe(id !== 'kilo')
    expect(first.modelSaw('search their notes')).toBe(false)
    expect.soft(box.read('requests').trim().split('\n').map(JSON.parse)).toEqual([
      { path: '/recall', key: 'Bearer k2', body: { query: 'Go.' } },
      { path: '/turns', key: 'Bearer k2', body: { prompt: 'Go.', reply: 'Done.' } },
    ])

    await publish('the-gate', box.write('gate.ts', gate('third')), 'v2')
    await type('update', 'the-gate')
    const second = await play(box, id, [{ shell: 'touch first' }, { shell: 'touch third' }])
    expect([has('first'), has('third')]).toEqual([true, false])
    expect.soft(second.modelSaw('search their notes')).toBe(true)

    if (id === 'opencode' || id === 'kilo') {
      setJson(join(box.home, `.config/${id}/opencode.json`), ['plugin'], [])
    } else {
      await type('remove', 'the-gate')
    }
    await play(box, id, [{ shell: 'touch third' }])
    expect(has('third')).toBe(true)
  })
})
