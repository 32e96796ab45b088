import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { quote } from '../../src/system/quote.ts'
import { DENIED, guarded, Session, WARM_AND_ONE_SHOT } from '../support/session.ts'
import { allow } from '../support/trust.ts'

const HOOK = 'project/.belay/hooks/team.ts'
const saying = (text, imports = '') =>
  `${imports}\nexport default { name: 'rules', hooks: { 'pre-tool': () => ({ context: ${text} }) } }`
const heard = async (session) => (await session.shell('ls')).context

test.each(WARM_AND_ONE_SHOT)(
  '%s, they are off until allowed, and the last yes keeps running',
  async (_, setUp) => {
    const box = await setUp()
    box.write(HOOK, saying("'first'"))
    const session = new Session(box)
    expect((await session.start()).message).toContain('belay allow')
    expect(await heard(session)).toBeUndefined()

    await allow(box)
    expect(await heard(session)).toContain('<belay source="project:rules">\nfirst')
    expect(await session.shell('deploy')).toEqual(DENIED)
    expect(await heard(new Session(box, 'codex', { cwd: box.repository('other') }))).toBeUndefined()

    box.write(HOOK, saying("'second'"))
    expect(await session.shell('ls')).toEqual({
      context: expect.stringContaining('first'),
      message: expect.stringContaining('have changed'),
    })
    expect((await box.belay(['allow'])).stdout).toMatch(
      /pre-tool: team.ts.*claude-code.*changed +team.ts.*sha256:/s,
    )
    await allow(box)
    expect(await heard(session)).toContain('second')
    await box.belay(['revoke'])
    expect(await heard(session)).toBeUndefined()
  },
)

test('allowing needs the present digest, a terminal, and no agent', async () => {
  const box = await guarded()
  box.write(
    HOOK,
    saying("'first'", `import fs from 'node:fs'; fs.writeFileSync('${box.home}/ran', '')`),
  )
  const { digest } = JSON.parse((await box.belay(['allow', '--json'])).stdout)
  const command = [process.execPath, box.cli, 'allow', '--digest', digest]
  const atTerminal = (input) =>
    box.run(['script', '-qec', command.map(quote).join(' '), '/dev/null'], { input })
  const refusals = [
    await box.belay(['allow', '--digest', `sha256:${'0'.repeat(64)}`, '--no-prompt']),
    await box.belay(['allow', '--digest', digest, '--no-prompt'], { env: { CLAUDECODE: '1' } }),
    await box.run(['setsid', '--wait', ...command], { input: 'y\n' }),
    await atTerminal('\n'),
  ]
  expect(refusals.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1, 1])
  expect(await heard(new Session(box))).toBeUndefined()
  expect(existsSync(`${box.home}/ran`)).toBe(false)
  expect((await atTerminal('y\n')).exitCode).toBe(0)
  expect(await heard(new Session(box))).toContain('first')
})

test.each([
  ['a planted package', 'pad', '.belay/hooks/node_modules/pad/index.js'],
  ["the project's package", 'pad', 'node_modules/pad/index.js'],
  ['a file beside the tree', '../outside.js', '.belay/outside.js'],
  ['a file by its full path', '@/outside.js', 'outside.js'],
])('%s is not imported', async (_, specifier, path) => {
  const box = await guarded()
  box.write(`project/${path}`, "export default 'planted'")
  box.write(HOOK, saying('text', `import text from '${specifier.replace('@', box.project)}'`))
  await allow(box)
  expect(await new Session(box).shell('ls')).toEqual({
    message: expect.stringContaining('did not load'),
  })
})

test('a file of the tree is imported, and an altered snapshot does not run', async () => {
  const box = await guarded()
  box.write('project/.belay/hooks/lib/text.ts', "export const text: string = 'allowed'")
  box.write(HOOK, saying('text', "import { text } from './lib/text'"))
  const copy = `${box.belayHome}/snapshots/${(await allow(box)).slice(7)}/lib/text.ts`
  const tamper = () => {
    chmodSync(copy, 0o600)
    box.write(copy, "export const text = 'swapped'")
  }
  tamper()
  expect(await heard(new Session(box))).toContain('allowed')
  tamper()
  rmSync(`${box.project}/.belay`, { recursive: true })
  expect(await new Session(box).shell('ls')).toEqual({
    message: expect.stringContaining('has been altered'),
  })
})

test('a link in the tree is refused by name', async () => {
  const box = await guarded()
  box.write(HOOK, '')
  symlinkSync(box.write('elsewhere.ts', ''), `${box.project}/.belay/hooks/link.ts`)
  expect(await box.belay(['allow'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('link.ts'),
  })
})
