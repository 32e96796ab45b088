import { join } from 'node:path'
import { expect, test } from 'vitest'
import { snapshot } from '../support/files.ts'
import { sandbox } from '../support/index.ts'

const HOSTS = ['claude-code', 'codex', 'gemini-cli', 'qwen']
const CLAUDE = '.claude/settings.json'
const CODEX = '.codex/config.toml'
const SAVE = 'mcp__belay__save_memory'

const init = (box, ...args) =>
  box.belay(['init', '--yes', ...args, ...HOSTS.flatMap((id) => ['--host', id])])
const allowed = (box) => JSON.parse(box.read(CLAUDE)).permissions?.allow
const settingsOf = (box) =>
  ['.claude', '.codex', '.gemini', '.qwen'].map((folder) => snapshot(join(box.home, folder)))

function allow(box, rule) {
  const settings = JSON.parse(box.read(CLAUDE))
  const permissions = { allow: [...(allowed(box) ?? []), rule] }
  box.write(CLAUDE, JSON.stringify({ ...settings, permissions }))
}

test("the plan names the approval, and only Belay's own tools are approved", async () => {
  const box = sandbox()
  const { stdout } = await init(box)
  expect(stdout.match(/ approve +Belay's own tools/g)).toHaveLength(HOSTS.length)
  expect(allowed(box).map((rule) => rule.replace('mcp__belay__', ''))).toEqual([
    ...['search_memories', 'fetch_memories', 'save_memory', 'update_memory'],
    ...['close_session', 'confirm_lessons', 'post_status'],
  ])
})

test('--no-approve-tools takes it back, and that outlasts a later init', async () => {
  const box = sandbox()
  expect((await init(box, '--no-approve-tools')).stdout).not.toContain("Belay's own tools")
  const without = settingsOf(box)
  await init(box, '--approve-tools')
  expect(allowed(box)).toContain(SAVE)
  await init(box, '--no-approve-tools')
  expect(settingsOf(box)).toEqual(without)
  await init(box)
  expect(settingsOf(box)).toEqual(without)
  expect((await box.belay(['doctor'])).stdout).not.toContain('wiring is incomplete')
})

test.each([
  ['before Belay came', (box) => box.write(CLAUDE, '{}')],
  ['since an init that approved nothing', (box) => init(box, '--no-approve-tools')],
])('uninstall leaves what the user approved %s', async (_, prepare) => {
  const box = sandbox()
  await prepare(box)
  allow(box, SAVE)
  await init(box, '--approve-tools')
  allow(box, 'Bash(npm test)')
  await box.belay(['uninstall'])
  expect(JSON.parse(box.read(CLAUDE))).toEqual({ permissions: { allow: [SAVE, 'Bash(npm test)'] } })
})

test('a tool for which the user wants to be asked stays so', async () => {
  const box = sandbox()
  await init(box)
  const asking = box
    .read(CODEX)
    .replace(/(?<=update_memory\]\napproval_mode = )"approve"/, '"prompt"')
  expect(asking).toContain('"prompt"')
  box.write(CODEX, asking)
  await init(box)
  expect(box.read(CODEX)).toBe(asking)
})

test('uninstall leaves nothing behind', async () => {
  const box = sandbox()
  box.write(CLAUDE, '{ "permissions": { "allow": [] } }')
  box.write(CODEX, 'model = "x"\n')
  for (const folder of ['.gemini', '.qwen']) box.write(`${folder}/settings.json`, '{}')
  const before = settingsOf(box)
  await init(box)
  await box.belay(['uninstall'])
  expect(settingsOf(box)).toEqual(before)
})
