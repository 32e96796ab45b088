import { expect, it } from 'vitest'
import { contextOf, lossBy } from '../../../../test/support/guard-context.ts'
import { scratch } from '../../../../test/support/scratch.ts'
import { saveInstallation } from '../../../config/installation.ts'
import { homeAt } from '../../../system/home.ts'
import { SELF } from './self.ts'

function home() {
  const value = { command: 'belay-launch.sh', timeout: 150 }
  const top = scratch({
    '.agent/settings.json': JSON.stringify({ theme: 'dark', hooks: [value] }, null, 2),
  })
  const file = `${top}/.agent/settings.json`
  saveInstallation(homeAt(`${top}/.belay`), {
    path: '',
    wires: { agent: [{ kind: 'json-item', file, path: ['hooks'], value }] },
  })
  return top
}

it.each([
  [{ before: '"theme": "dark"', after: '"theme": "light"' }, false],
  [{ before: '"theme": "dark"', after: '"disableAllHooks": true' }, true],
  [{ before: '"timeout": 150', after: '"timeout": 1' }, true],
  [{ whole: '{ "theme": "light" }' }, true],
])('judges the edit %j of a wired file', async (edit, isStopped) => {
  const top = home()
  const path = `${top}/.agent/settings.json`
  const context = contextOf({ kind: 'edit', paths: [path], input: { path, ...edit } }, top)
  expect((await lossBy(SELF, context)) !== undefined).toBe(isStopped)
})

const patchOf = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')

it.each([
  [['*** Update File: a.json', '*** Move to: .agent/settings.json'], true],
  [['  *** Delete File: .agent/settings.json'], true],
  [['\t*** Add File: .agent/settings.json \r', '+{}'], true],
  [['*** Update File: a.json', '*** Move to: b.json'], false],
  [['*** Add File: notes.md', '+*** Delete File: .agent/settings.json'], false],
])('judges the patch %j in a shell command', async (patch, isStopped) => {
  const line = `cd ~ && apply_patch <<'EOF'\n${patchOf(...patch)}\nEOF`
  expect((await lossBy(SELF, contextOf(line, home()))) !== undefined).toBe(isStopped)
})

it.each([
  [['*** Update File: .agent/settings.json', '*** Move to: old.json'], true],
  [['*** Update File: a.json', '*** Move to: .agent/settings.json'], true],
  [['  *** Delete File: .agent/settings.json'], true],
  [['*** Update File: .agent/settings.json', '-"hooks": ['], true],
  [['  *** Update File: hooks/../.agent/settings.json', '-"dark"', '+"light"'], false],
])('judges the patch %j of a wired file', async (patch, isStopped) => {
  const top = home()
  const tool = { kind: 'edit', paths: [`${top}/.agent/settings.json`], input: patchOf(...patch) }
  expect((await lossBy(SELF, contextOf(tool, top))) !== undefined).toBe(isStopped)
})
