import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, truncateSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { DENIED, HOSTS, Session, told, WARM_AND_ONE_SHOT } from '../support/session.ts'

const UNREADABLE = ['', '{"tool_name":', '[]', '\0\0junk']

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test('unreadable input is reported, and stops only what the guard or a refusing hook covers', async () => {
    const box = await prepared()
    box.hook('strict', "{ prompt: { onFailure: 'refuse', run() {} } }")
    const unread = expect.stringContaining('could not be read')
    for (const agent of HOSTS.map((host) => new Session(box, host))) {
      for (const input of UNREADABLE) {
        const reason = expect.stringMatching(/^guard must .*could not be read.*belay off guard/)
        expect(told(await agent.raw('PreToolUse', input))).toEqual({ decision: 'deny', reason })
        expect(told(await agent.raw('PostToolUse', input))).toEqual({ message: unread })
      }
      expect(told(await agent.raw('UserPromptSubmit', ''))).toEqual({
        decision: 'block',
        reason: unread,
      })
    }
    await box.belay(['off', 'guard'])
    expect(told(await new Session(box).raw('PreToolUse', ''))).toEqual({ message: unread })
  })

  test.each([1, 2])('%i byte order marks change no verdict', async (count) => {
    const agent = new Session(await prepared())
    const input = '\uFEFF'.repeat(count) + JSON.stringify(agent.shellPayload('./deploy'))
    expect(told(await agent.raw('PreToolUse', input))).toEqual(DENIED)
  })

  test('arguments nested 100,000 deep change no verdict', async () => {
    const agent = new Session(await prepared())
    const nest = '['.repeat(100_000) + ']'.repeat(100_000)
    const input = JSON.stringify(agent.shellPayload('./deploy'))
    const nested = input.replace('"command":', `"more":${nest},"command":`)
    expect(told(await agent.raw('PreToolUse', nested))).toEqual(DENIED)
  })

  test('a folder 100,000 deep changes no verdict', async () => {
    const box = await prepared()
    const agent = new Session(box, 'codex', { cwd: box.project + '/x'.repeat(100_000) })
    expect(await agent.shell('./deploy')).toEqual(DENIED)
  })

  test('a 10 MB payload passes, and is read to its end', async () => {
    const agent = new Session(await prepared())
    const harmless = `echo ${'word '.repeat(2_000_000)}`
    expect(await agent.shell(harmless)).toEqual({})
    expect(await agent.shell(`${harmless}; ./deploy`)).toEqual(DENIED)
  })

  test('a host that never closes the stream is answered', async () => {
    const box = await prepared()
    const entry = spawn('/bin/sh', ['-c', box.registered('codex', 'PreToolUse')], { env: box.env })
    entry.stdin.write(JSON.stringify(new Session(box, 'codex').shellPayload('./deploy')))
    expect(await once(entry, 'close')).toEqual([2, null])
  })

  test('a turn is captured from the end of a 600 MB transcript', async () => {
    const box = await prepared()
    const transcript = box.write('transcript.jsonl', '')
    truncateSync(transcript, 600 * 1024 * 1024)
    const row = { type: 'user', message: { content: 'Why is checkout_test flaky with Redis?' } }
    appendFileSync(transcript, `\n${JSON.stringify(row)}\n`)
    await new Session(box).stop('Raise LOCK_TTL.', { transcript_path: transcript })
    expect(await new Session(box, 'codex').recall()).toContain('LOCK_TTL')
  })
})
