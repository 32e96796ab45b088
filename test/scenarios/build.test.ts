import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { copyOfBuild } from '../support/files.ts'
import { startServer } from '../support/processes.ts'
import { ONE_SHOT, Session, wired } from '../support/session.ts'

async function withUncommittedWork(options) {
  const box = await wired({ ...ONE_SHOT, ...options })
  box.write('project/work.txt', 'first')
  box.git(box.project, 'add', '.')
  box.git(box.project, 'commit', '--quiet', '--message=Work')
  box.write('project/work.txt', 'second')
  return box
}

const DAMAGE = {
  'has 4 KB zeroed': (bytes) => bytes.fill(0, 100_000, 104_096),
  'has one bit flipped': (bytes) =>
    bytes.fill(bytes.at(-1000) ^ 1, bytes.length - 1000, bytes.length - 999),
  'is cut short': (bytes) => bytes.subarray(0, bytes.length / 2),
  'is empty': () => Buffer.alloc(0),
}

test.each(Object.entries(DAMAGE))(
  'bytecode that %s changes no verdict, and is replaced',
  async (_, damage) => {
    const box = await withUncommittedWork()
    const agent = new Session(box, 'codex')
    const cache = join(box.belayHome, 'cache/hook-PreToolUse.v8')
    await agent.shell('ls')
    const damaged = damage(readFileSync(cache))
    writeFileSync(cache, damaged)

    expect(await agent.shell('git reset --hard')).toMatchObject({ decision: 'deny' })
    const replaced = readFileSync(cache)
    expect(replaced.equals(damaged)).toBe(false)
    expect(await agent.shell('ls')).toEqual({})
    expect(readFileSync(cache).equals(replaced)).toBe(true)
  },
)

test('bytecode is not used for an upgrade of the same length', async () => {
  const box = await wired({ dist: copyOfBuild() })
  const bundle = join(dirname(box.cli), 'main.cjs')
  rmSync(join(box.belayHome, 'cache/cli.v8'), { force: true })
  expect((await box.belay(['server', 'status'])).stdout).toContain('not running')
  expect(existsSync(join(box.belayHome, 'cache/cli.v8'))).toBe(true)
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('not running', 'NOT RUNNING'))
  expect((await box.belay(['server', 'status'])).stdout).toContain('NOT RUNNING')
})

test('a verdict and the help need none of the large libraries', async () => {
  const dist = copyOfBuild()
  const box = await withUncommittedWork({ dist })
  const libraries = readdirSync(dist).filter((name) => name.startsWith('lib-'))
  expect(libraries).toContain('lib-pg.cjs')
  for (const name of libraries) rmSync(join(dist, name))

  const verdict = await new Session(box, 'codex').shell('git reset --hard')
  expect(verdict).toMatchObject({ decision: 'deny', reason: expect.stringContaining('work.txt') })
  expect(await box.belay(['--help'])).toMatchObject({ exitCode: 0, stderr: '' })
})

test("hooks have their own flags, and none of the server's", async () => {
  const box = await wired()
  box.hook('flags', "{ 'pre-tool': () => ({ message: JSON.stringify(process.execArgv) }) }")
  await startServer(box)
  const message = 'Belay flags: ["--max-semi-space-size=2"]'
  expect(await new Session(box).shell('ls')).toEqual({ message })
})
