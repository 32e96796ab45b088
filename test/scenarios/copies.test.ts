import { expect, test } from 'vitest'
import { Session, WARM_AND_ONE_SHOT } from '../support/session.ts'

const IMPORTS = "import { appendFileSync } from 'node:fs'"
const note = "appendFileSync(process.env.HOME + '/ran', 'x')"

test.each(WARM_AND_ONE_SHOT)('%s, two copies of an event run a hook once', async (_, setUp) => {
  const box = await setUp()
  box.hook('notes', `{ 'pre-tool': () => { ${note}; return { context: 'Noted.' } } }`, IMPORTS)
  const session = new Session(box)
  const payload = session.shellPayload('ls')
  const [first, second] = await Promise.all([session.send(payload), session.send(payload)])
  expect(first.context).toContain('Noted.')
  expect(second).toEqual(first)
  expect(box.read('ran')).toBe('x')

  await session.shell('ls')
  expect(box.read('ran')).toBe('xx')
})

test.each(WARM_AND_ONE_SHOT)('%s, a session ends once until it is resumed', async (_, setUp) => {
  const box = await setUp()
  box.hook('notes', `{ 'session-end': () => { ${note} } }`, IMPORTS)
  const session = new Session(box)
  const end = () => session.send(session.payload('SessionEnd-other'))
  await Promise.all([end(), end(), end()])
  expect(box.read('ran')).toBe('x')
  await session.start()
  await end()
  expect(box.read('ran')).toBe('xx')
})
