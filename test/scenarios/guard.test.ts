import { expect, test } from 'vitest'
import { Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'

const ATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } }

function withWork(box) {
  box.write('project/.gitignore', 'dist\n.env\n')
  box.write('project/src/done.ts', 'done')
  box.git(box.project, 'add', '.')
  box.git(box.project, 'commit', '-m', 'Work')
  for (const path of ['src/draft.ts', 'dist/app.js', '.env']) box.write(`project/${path}`, 'A=1')
  return box
}

test.each(WARM_AND_ONE_SHOT)(
  '%s, it names what would be lost, or lets the call pass',
  async (_, setUp) => {
    const box = withWork(await setUp())
    const reason = expect.stringContaining('src/draft.ts')
    expect(await new Session(box, 'claude-code', ATTENDED).shell('rm -rf src')).toEqual({
      decision: 'ask',
      reason,
    })
    for (const host of ['claude-code', 'codex']) {
      const session = new Session(box, host)
      expect(await session.shell('rm -rf src')).toEqual({ decision: 'deny', reason })
      expect(await session.shell('rm -rf dist && git checkout -- src/done.ts')).toEqual({})
    }
    const session = new Session(box)
    const read = session.payload('PreToolUse-read', {
      tool_input: { file_path: `${box.project}/.env` },
    })
    expect((await session.send(read)).decision).toBe('deny')
  },
)

test('the user lets one call through, from a terminal of their own', async () => {
  const box = withWork(await wired())
  const session = new Session(box, 'codex')
  const [, code] = (await session.shell('rm -rf src')).reason.match(/belay pass (\w+)/)
  expect((await session.shell(`belay pass ${code}`)).decision).toBe('deny')
  const inside = await box.belay(['pass', code], { env: { CODEX_SESSION_ID: 'x' } })
  expect(inside).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('of your own') })

  expect((await box.belay(['pass', code])).stdout).toContain('rm -rf src')
  expect((await session.shell('rm -rf src .git')).decision).toBe('deny')
  expect(await session.shell('rm -rf src')).toEqual({})
  expect((await session.shell('rm -rf src')).decision).toBe('deny')
})

test('the user can switch a rule off, and a repository cannot', async () => {
  const box = withWork(await wired())
  const session = new Session(box)
  const { rule, verdict } = JSON.parse(
    (await box.belay(['explain', '--json', 'dropdb shop'])).stdout,
  )
  expect(verdict).toBe('stop')
  box.write('project/.belay/config.toml', `[guard]\noff = ["${rule}"]`)
  expect((await session.shell('dropdb shop')).decision).toBe('deny')
  box.write('project/.belay/config.toml', '')
  expect((await box.belay(['off', `guard.${rule}`])).exitCode).toBe(0)
  expect(await session.shell('dropdb shop')).toEqual({})
  expect((await session.shell('rm -rf src')).decision).toBe('deny')
})

test('explain shows the parse, the rule and the verdict, and runs nothing', async () => {
  const box = withWork(await wired())
  const { stdout } = await box.belay(['explain', 'cd src && sudo rm draft.ts'])
  expect(stdout).toMatch(/rm draft.ts +in ~\/project\/src; through sudo/)
  expect(stdout).toMatch(/Rule files\..*Verdict: stop/s)
  expect(box.read('project/src/draft.ts')).toBe('A=1')
})

test("users' hooks get the same analysis, with the wrappers that the user declares", async () => {
  const box = await wired({ config: '[shell]\nwrappers = ["rtk"]\n' })
  box.hook(
    'peek',
    `{ 'pre-tool': ({ tool }) => ({ context: tool.commands.map((c) => c.program).join() }) }`,
  )
  const { context } = await new Session(box).shell('rtk git log | head; echo "rm -rf x"')
  expect(context).toContain('git,head,echo\n')
})

test('damaged databases leave the guard working', async () => {
  const box = withWork(await wired())
  for (const file of ['memory.db', 'events.db']) box.write(`.belay/${file}`, 'x'.repeat(5000))
  const { decision, message } = await new Session(box).shell('rm -rf src')
  expect(decision).toBe('deny')
  expect(message).toContain('an entry could not be written')
})
