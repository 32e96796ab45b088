import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { PACKAGED } from '../../src/plugin-build/hosts.ts'
import { addMcpServer, isInstalled } from '../rig/index.ts'
import { GIT_PORT, runCommands } from '../rig/publishing/index.ts'
import { MEMORY_URL } from '../rig/publishing/memory-service.ts'
import { setJson } from '../rig/settings.ts'
import { sandbox } from '../support/index.ts'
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
}

describe.each(PACKAGED.map(({ host, packaging }) => [host.id, packaging]))(
  '%s',
  { timeout: 480_000 },
  (id, packaging) => {
    test.runIf(isInstalled(id))('installs, runs, updates and removes built plugins', async () => {
      const box = sandbox()
      const repositories = join(box.root, 'git')
      async function publish(name, file, tag = 'v1') {
        const out = join(repositories, `${name}.git`)
        const built = await box.belay(['plugin', 'build', file, '--out', out])
        expect(built.exitCode, built.stderr).toBe(0)
        box.git(out, 'init', '--quiet', '--initial-branch=main')
        box.git(out, 'add', '--all')
        box.git(out, 'commit', '--quiet', '--message=Release')
        box.git(out, 'tag', tag)
        return out
      }
      function type(step, name) {
        const url = `http://127.0.0.1:${GIT_PORT}/${name}.git`
        const commands = packaging.commands(name)[step]
        const lines = commands.map((line) => line.replace('URL', url).replace('TAG', 'v2'))
        return runCommands(id, { home: box.home, cwd: box.project, repositories, lines })
      }
      const has = (file) => existsSync(join(box.project, file))
      const steps = [{ shell: 'touch first' }, { shell: 'touch second' }]

      const examples = ['gated-reminders', 'hosted-memory']
      for (const name of examples)
        await publish(name, resolve(`examples/vendors/${name}/plugin.ts`))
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
      for (const text of ['The gate stops first', 'Denials: 1, key: k1', 'heron', 'notes-memory']) {
        expect.soft(first.modelSaw(text), text).toBe(true)
      }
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

      if (id === 'opencode')
        setJson(join(box.home, '.config/opencode/opencode.json'), ['plugin'], [])
      else await type('remove', 'the-gate')
      await play(box, id, [{ shell: 'touch third' }])
      expect(has('third')).toBe(true)
    })
  },
)
