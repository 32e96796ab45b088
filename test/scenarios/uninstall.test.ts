import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { family, gone, startServer } from '../support/processes.ts'
import { guarded, HOSTS, NO_DEPLOYS, Session, told, wired } from '../support/session.ts'

const SETTINGS = '.claude/settings.json'

test('after two installs it restores the bytes and removes what it created', async () => {
  const box = sandbox()
  const seed =
    '{\r\n\t"z": 1.0,\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say"}]}]}\r\n}'
  box.write(SETTINGS, seed)
  await box.init(...HOSTS)
  await box.init(...HOSTS)
  expect(JSON.parse(box.read(SETTINGS)).hooks.Stop).toHaveLength(2)
  expect((await box.belay(['uninstall'])).exitCode).toBe(0)
  expect(box.read(SETTINGS)).toBe(seed)
  expect(existsSync(join(box.home, '.codex'))).toBe(false)
})

test('it says that copies of files stay, and how to remove them', async () => {
  const { stdout } = await (await wired()).belay(['uninstall'])
  expect(stdout).toContain('copies of your files remain in ~/.belay.\nDelete that folder')
})

test('it keeps what the user has added since', async () => {
  const box = await wired()
  box.write(SETTINGS, JSON.stringify({ ...JSON.parse(box.read(SETTINGS)), model: 'x' }))
  await box.belay(['uninstall'])
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ model: 'x' })
})

test.each([
  ['no settings', undefined, 0],
  [
    "a hook of the user's",
    '[hooks.state]\n\n[hooks.state."HOOKS:stop:0:0"]\ntrusted_hash = "a"\n',
    1,
  ],
])("it removes Codex's trust in Belay's hooks alone, given %s", async (_, own, stopGroup) => {
  const box = sandbox()
  const hooksFile = join(box.home, '.codex/hooks.json')
  const config = join(box.home, '.codex/config.toml')
  const seed = own?.replace('HOOKS', hooksFile)
  if (seed) {
    box.write(config, seed)
    box.write(
      hooksFile,
      '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say"}]}]}}',
    )
  }
  await box.init('codex')
  const records = ['pre_tool_use:0', `stop:${stopGroup}`].map(
    (place) => `\n[hooks.state."${hooksFile}:${place}:0"]\ntrusted_hash = "sha256:0"\n`,
  )
  box.write(config, box.read(config) + (seed ? '' : '\n[hooks.state]\n') + records.join(''))
  expect((await box.belay(['uninstall'])).exitCode).toBe(0)
  expect(existsSync(config) ? box.read(config) : undefined).toBe(seed)
})

test('it ends the server, frees a running agent, and keeps hooks and memories', async () => {
  const box = await guarded()
  const pid = await startServer(box)
  await new Session(box).learn()
  const pids = family(pid)
  const entry = box.registered('claude-code', 'PreToolUse')
  await box.belay(['uninstall'])
  await gone(...pids)
  const input = JSON.stringify(new Session(box).shellPayload('./deploy'))
  expect(told(await box.run(['sh', '-c', entry], { input }))).toEqual({})
  expect(box.read('.belay/hooks/rules.ts')).toContain(NO_DEPLOYS)
  await box.init('codex')
  expect(await new Session(box, 'codex').recall()).toContain('LOCK_TTL')
})

test('settings that do not parse are left for a second run', async () => {
  const box = await wired()
  const sound = box.read(SETTINGS)
  box.write(SETTINGS, `${sound},`)
  expect(await box.belay(['uninstall'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('line'),
  })
  expect(box.read(SETTINGS)).toBe(`${sound},`)
  box.write(SETTINGS, sound)
  expect((await box.belay(['uninstall'])).exitCode).toBe(0)
  expect(existsSync(join(box.home, SETTINGS))).toBe(false)
})

test('with nothing installed, it succeeds and creates nothing', async () => {
  const box = sandbox()
  expect((await box.belay(['uninstall'])).exitCode).toBe(0)
  expect(existsSync(box.belayHome)).toBe(false)
})
