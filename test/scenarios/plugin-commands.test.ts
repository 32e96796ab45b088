import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { CHECKOUT } from '../support/npm.ts'
import { Session, wired } from '../support/session.ts'
import { addOverlay, allow } from '../support/trust.ts'

test('a new plugin has types, runs, and has a test that notices a fault', async () => {
  const box = sandbox()
  expect((await box.belay(['plugin', 'new', 'ship'])).exitCode).toBe(0)
  const tsc = [process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc')]
  const checkTypes = async () => (await box.run([...tsc, '-p', `${box.belayHome}/hooks`])).stdout
  expect(await checkTypes()).toBe('')
  const passed = await box.belay(['plugin', 'test'])
  expect(passed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('pass 2') })

  const edited = box.read('.belay/hooks/ship.ts').replace("'deny'", "'allow'")
  box.write('.belay/hooks/ship.ts', edited)
  expect(await checkTypes()).toContain('"allow"')
  const failed = await box.belay(['plugin', 'test', 'ship'])
  expect(failed).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('hooks/ship.test.ts:8'),
  })

  for (const name of ['ship', 'guard', '../up', 'a.test']) {
    expect((await box.belay(['plugin', 'new', name])).exitCode, name).not.toBe(0)
  }
  expect(box.read('.belay/hooks/ship.ts')).toBe(edited)
  expect((await box.belay(['plugin', 'test', 'shipp'])).stderr).toContain('Did you mean')
})

test('the list has every plugin with its state, and what is not loaded is reported', async () => {
  const box = await wired()
  box.hook('mine', '{ prompt: () => ({ context: word }) }', "import { word } from './lib/word.ts'")
  const files = ['lib/word.ts', 'guard.py', 'nested/index.ts', '_old.py', 'notes.md', 'empty.ts']
  for (const file of files) box.write(`.belay/hooks/${file}`, "export const word = 'a'")
  box.write('project/.belay/hooks/team.ts', "export default { name: 'team' }")
  await addOverlay(box, 'outside', { 'overlay.cfg': '', 'hook.sh': '' })
  await box.belay(['off', 'memory'])

  const list = async () => JSON.parse((await box.belay(['plugin', 'list', '--json'])).stdout)
  const expected = [
    { name: 'guard', source: 'built-in', state: 'on' },
    { name: 'memory', state: 'off' },
    { name: 'outside', source: 'overlay', state: 'not allowed' },
    { name: 'empty.ts', source: 'user', state: 'broken' },
    { name: 'mine', source: 'user', state: 'on', events: ['prompt'] },
    { name: 'team.ts', source: 'project', state: 'not allowed' },
  ]
  const rows = await list()
  for (const row of expected) expect(rows).toContainEqual(expect.objectContaining(row))
  const { message } = await new Session(box).start()
  expect(message.match(/\S+(?= is not loaded)/g)).toEqual(['guard.py', 'nested'])
  await allow(box)
  expect((await list()).at(-1)).toMatchObject({ name: 'project:team', state: 'on' })
})
