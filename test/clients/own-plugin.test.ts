import { appendFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PACKAGED } from '../../src/hosts/packaged.ts'
import { isInstalled } from '../rig/index.ts'
import { pathWithNode24 } from '../rig/path.ts'
import { sandbox } from '../support/index.ts'
import { codexApproval } from './codex-approval.ts'
import { marketplace } from './marketplace.ts'
import { play } from './play.ts'

const IDS = PACKAGED.filter(({ packaging }) => packaging.hasPlugin).map(({ host }) => host.id)

test.each(IDS.filter(isInstalled))('Belay installs as a plugin in %s', async (id) => {
  const box = sandbox()
  const { publish, type } = marketplace(box, id)
  const env = { PATH: pathWithNode24() }
  const belay = async (...args) =>
    (await box.run([join(box.belayHome, 'bin/belay'), ...args])).stdout
  const memories = async () => JSON.parse(await belay('memory', 'list', '--json'))
  const saving = (server, text) => ({ mcp: { server, tool: 'save_memory', input: { text } } })
  const server = id === 'claude-code' ? 'plugin_belay_belay' : 'belay'

  await publish('belay', '--self')
  await type('install', 'belay')
  box.write('project/src/draft.ts', 'unsaved')
  const steps = [
    { shell: 'rm -rf src' },
    saving(server, 'Deploys go by rail.'),
    { say: 'It was the heron.' },
  ]
  const first = await play(box, id, steps, { env, prompt: 'Which bird broke the build?' })
  expect(existsSync(join(box.project, 'src/draft.ts'))).toBe(true)
  expect(first.modelSaw('files.uncommitted')).toBe(true)
  expect(await memories()).toMatchObject([{ text: 'Deploys go by rail.' }])
  expect((await box.run(['grep', '-rlE', 'heron|Which bird', box.belayHome])).stdout).toBe('')
  expect(JSON.parse(await belay('doctor', '--json'))).toMatchObject({ ok: true })

  await belay('memory', 'capture', 'on')
  await publish('belay', ['--self', '--release', '9.0.0'], 'v2')
  await type('update', 'belay')
  await play(box, id, [{ say: 'The lock expired too soon.' }], {
    env,
    prompt: 'Why is checkout flaky?',
  })
  expect(await memories()).toHaveLength(2)
  expect(box.read('.belay/installation.json')).toContain('9.0.0')

  // Each event that reaches Belay leaves a line in the log, also one that it takes for a repeat.
  await box.init(id)
  if (id === 'codex') appendFileSync(join(box.home, '.codex/config.toml'), codexApproval(box))
  const both = await play(box, id, [{ shell: 'true' }, saving('belay', 'Tests run at dusk.')], {
    env: { ...env, BELAY_DEBUG: '1' },
    prompt: 'The lock expired again. Why is checkout flaky?',
  })
  expect(both.modelSaw('expired too soon')).toBe(true)
  const times = (event) => box.read('.belay/belay.log').split(`${id} ${event}:`).length - 1
  expect(['session-start', 'prompt', 'pre-tool', 'turn-end'].map(times)).toEqual([1, 1, 2, 1])
  expect(both.tools.filter((name) => name.endsWith('save_memory')).length).toBeLessThan(2)
  expect(JSON.stringify(await memories())).toContain('Tests run at dusk.')

  await type('remove', 'belay')
  expect(await belay('uninstall')).toContain('Belay is uninstalled.')
  await play(box, id, [{ shell: 'true' }], { env })
  expect(existsSync(join(box.belayHome, 'bin'))).toBe(false)
})
