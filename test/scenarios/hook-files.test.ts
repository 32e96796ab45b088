import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startServer } from '../support/processes.ts'
import { DENIED, NO_DEPLOYS, Session, wired } from '../support/session.ts'

const saying = (word) =>
  `export default { name: 'say', hooks: { 'pre-tool': () => ({ message: '${word}' }) } }`

test('a linked hook follows its link to a new target', async () => {
  const box = await wired()
  const link = join(box.belayHome, 'hooks/say.ts')
  const targets = new Map(
    ['one', 'two'].map((word) => [word, box.write(`dotfiles/${word}.ts`, saying(word))]),
  )
  await startServer(box)
  for (const [word, target] of targets) {
    rmSync(link, { force: true })
    symlinkSync(target, link)
    expect(await new Session(box).shell('ls')).toEqual({ message: `Belay say: ${word}` })
  }
})

test('a new hook applies to every event of the next burst', async () => {
  const box = await wired()
  await startServer(box)
  const agent = new Session(box)
  expect(await agent.shell('./deploy')).toEqual({})
  box.hook('rules', NO_DEPLOYS)
  const burst = Array.from({ length: 10 }, () => agent.shell('./deploy'))
  expect(await Promise.all(burst)).toEqual(Array(10).fill(DENIED))
})

test('tests, helpers and backups beside the hooks are not loaded', async () => {
  const box = await wired()
  for (const name of ['say.test.ts', '_say.ts', '.say.ts', 'say.ts~', 'lib/say.ts']) {
    box.write(`.belay/hooks/${name}`, saying('wrong'))
  }
  box.write('.belay/hooks/say.ts', `\uFEFF${saying('right')}\r\n`)
  expect(await new Session(box).shell('ls')).toEqual({ message: 'Belay say: right' })
})
