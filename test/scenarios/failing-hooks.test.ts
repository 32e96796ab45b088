import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { startServer } from '../support/processes.ts'
import { DENIED, guarded, ONE_SHOT, Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'

// A short deadline only for hooks that never answer, so that load cannot change a cause.
const FAULTS = [
  ['throws', "run() { throw new Error('boom') }", 'threw'],
  ['loops', 'timeout: 0.2, run() { for (;;); }', 'timeout'],
  ['never settles', 'timeout: 0.2, run: () => new Promise(() => {})', 'timeout'],
  ['exits', 'run() { process.exit(2) }', 'exit'],
  ['approves', "run: () => ({ decision: 'allow' })", 'grant'],
]

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test.each(FAULTS)(
    'a hook that %s is reported and skipped, or refuses if asked to',
    async (_, hook, cause) => {
      const box = await prepared()
      const message = expect.stringContaining(`faulty failed at pre-tool (${cause})`)
      box.hook('faulty', `{ 'pre-tool': { ${hook} } }`)
      expect(await new Session(box).shell('./deploy')).toEqual({ ...DENIED, message })
      expect(await new Session(box, 'codex').shell('ls')).toEqual({ message })
      expect(box.read('.belay/belay.log')).toEqual(message)

      box.hook('faulty', `{ 'pre-tool': { onFailure: 'refuse', ${hook} } }`)
      expect(await new Session(box, 'codex').shell('ls')).toEqual({
        decision: 'deny',
        reason: expect.stringContaining(`faulty must check this first, and it failed (${cause})`),
      })
    },
  )

  test('nothing that a hook or its child prints reaches the host', async () => {
    const box = await prepared()
    box.hook(
      'chatty',
      `{ 'pre-tool'() {
      console.log('{"decision":"approve"}')
      writeSync(1, 'raw')
      execSync('echo child; echo child >&2', { stdio: 'inherit' })
    } }`,
      "import { writeSync } from 'node:fs'; import { execSync } from 'node:child_process'",
    )
    const message = expect.stringContaining('chatty: it printed something')
    expect(await new Session(box).shell('./deploy')).toEqual({ ...DENIED, message })
    expect(box.read('.belay/belay.log')).toContain('approve')
  })
})

test('a long answer is not lost to the exit of the next hook', async () => {
  const box = await wired(ONE_SHOT)
  box.hook('a-long', "{ 'pre-tool': () => ({ context: 'word '.repeat(200_000) }) }")
  box.hook('b-exits', "{ 'pre-tool': () => process.exit(1) }")
  const { context, message } = await new Session(box).shell('ls')
  expect(message).not.toContain('a-long failed')
  expect(context).toContain('word word')
})

test('a hook that does not compile is named with its line, and the others run', async () => {
  const box = await guarded()
  await startServer(box)
  const agent = new Session(box)
  box.write('.belay/hooks/broken.ts', '\nexport default {{')
  const message = expect.stringContaining('broken.ts, line 2')
  expect(await agent.shell('./deploy')).toEqual({ ...DENIED, message })
  expect(await agent.shell('ls')).toEqual({})
})

test('a hook that stays broken does not restart the others at each event', async () => {
  const box = await wired()
  box.hook('sound', "{ 'pre-tool': () => ({ context: String(process.pid) }) }")
  box.write('.belay/hooks/broken.ts', 'export default {{')
  await startServer(box)
  const agent = new Session(box)
  const { context } = await agent.shell('ls')
  expect(await agent.shell('ls')).toEqual({ context })
})

test('a refusing hook that stops compiling refuses until it is deleted', async () => {
  const box = await wired()
  const agent = new Session(box)
  const file = box.hook('strict', "{ 'pre-tool': { onFailure: 'refuse', run() {} } }")
  expect(await agent.shell('ls')).toEqual({})
  box.write(file, 'export default {{')
  expect(await agent.shell('ls')).toMatchObject({ decision: 'deny' })
  rmSync(file)
  expect(await agent.shell('ls')).toEqual({})
})

test('a hook that failed as it loaded is tried again when its import is mended', async () => {
  const box = await wired()
  await startServer(box)
  const agent = new Session(box)
  box.hook(
    'rules',
    "{ 'pre-tool': () => ({ message: word }) }",
    "import { word } from './_word.ts'",
  )
  expect((await agent.shell('ls')).message).toContain('Could not resolve')
  box.write('.belay/hooks/_word.ts', "export const word = 'one'; process.exit(1)")
  expect((await agent.shell('ls')).message).toContain('ended its process')
  box.write('.belay/hooks/_word.ts', "export const word = 'one'")
  expect(await agent.shell('ls')).toEqual({ message: 'Belay rules: one' })
})
