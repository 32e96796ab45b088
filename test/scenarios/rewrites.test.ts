import { describe, expect, test } from 'vitest'
import { Session, WARM_AND_ONE_SHOT, wired } from '../support/session.ts'

const swap = (from, to) =>
  `{ 'pre-tool': ({ tool }) => tool.command === '${from}' ? { command: '${to}' } : undefined }`

async function output(session, payload) {
  const { stdout } = await session.raw(payload.hook_event_name, JSON.stringify(payload))
  return JSON.parse(stdout)
}

describe.each(WARM_AND_ONE_SHOT)('%s', (_, setUp) => {
  test('a new command is judged by the guard and by the hooks before it', async () => {
    const box = await setUp()
    box.write('project/draft.ts', 'a day of work')
    box.hook('x-tidy', swap('tidy', 'rm draft.ts'))
    box.hook('y-ship', swap('ship', 'deploy'))
    const session = new Session(box)
    expect((await session.shell('ship')).reason).toContain('rules: CI deploys.')
    expect((await session.shell('tidy')).reason).toMatch(/^guard: .*draft\.ts/m)

    const [, code, call] = (await box.belay(['pass'])).stdout.match(/^(\w+) .* {2}(.*)\n$/)
    expect(call).toBe('rm draft.ts')
    await box.belay(['pass', code])
    const { hookSpecificOutput } = await output(session, session.shellPayload('tidy'))
    expect(hookSpecificOutput.updatedInput).toEqual({ command: 'rm draft.ts' })
    expect((await session.shell('tidy')).decision).toBe('deny')
  })

  test('each hook rewrites once, and what is committed is the command that runs', async () => {
    const box = await setUp()
    const notes = box.write('notes', '')
    box.hook(
      'a-notes',
      `{ 'pre-tool': ({ tool }, { onCommit }) =>
        onCommit(() => appendFileSync('${notes}', tool.commands[0].via + ' ' + tool.command)) }`,
      "import { appendFileSync } from 'node:fs'",
    )
    box.hook('b-nice', `{ 'pre-tool': ({ tool }) => ({ command: 'nice ' + tool.command }) }`)
    box.hook('c-quiet', `{ 'pre-tool': ({ tool }) => ({ command: tool.command + ' -s' }) }`)
    const session = new Session(box)
    const payload = session.payload('PreToolUse-shell', {
      tool_input: { command: 'make', timeout: 5 },
    })
    const updatedInput = { command: 'nice make -s', timeout: 5 }
    const expected = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } }
    expect(await output(session, payload)).toEqual(expected)
    expect(box.read(notes)).toBe('nice nice make -s')
    expect(await output(session, payload), 'a second copy').toEqual(expected)
    expect((await box.belay(['log'])).stdout).toContain('make  (b-nice: replaced)')
  })
})

test('a hook that rewrites and asks still asks', async () => {
  const box = await wired()
  box.hook(
    'push',
    `{ 'pre-tool': ({ tool }) =>
      tool.command === 'a' ? { command: 'b', decision: 'ask', reason: 'Sure?' } : undefined }`,
  )
  const session = new Session(box, 'claude-code', { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } })
  expect((await output(session, session.shellPayload('a'))).hookSpecificOutput).toMatchObject({
    permissionDecision: 'ask',
    updatedInput: { command: 'b' },
  })
})

test('a later hook sees the replaced output, and one that cannot apply is reported', async () => {
  const box = await wired()
  box.hook('a', `{ 'post-tool': () => ({ output: 'one' }) }`)
  box.hook('b', `{ 'post-tool': ({ output }) => ({ output: output + ' two' }) }`)
  const session = new Session(box)
  const { hookSpecificOutput } = await output(session, session.payload('PostToolUse-shell'))
  expect(hookSpecificOutput.updatedToolOutput).toMatchObject({ stdout: 'one two' })
  const { message } = await session.send(session.payload('PostToolUseFailure-shell'))
  expect(message).toContain("a answered post-tool with 'output', which cannot apply here")

  const { stdout } = await box.belay(['fire', 'post-tool', '--command', 'ls', '--output', 'x'])
  expect(stdout).toContain('Output: one two')
})

test('only a shell call has a command to replace', async () => {
  const box = await wired()
  box.hook('all', `{ 'pre-tool': () => ({ command: 'true' }) }`)
  const session = new Session(box)
  const { message } = await session.send(session.payload('PreToolUse-read'))
  expect(message).toContain("'command', which cannot apply here")
  expect((await box.belay(['fire', 'pre-tool', '--command', 'ls'])).stdout).toContain(
    'Command: true',
  )
})
