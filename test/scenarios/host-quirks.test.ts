import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { HOSTS, REASON, Session, WARM_AND_ONE_SHOT } from '../support/session.ts'

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test('a deny outlasts a greeting from the shell profile', async () => {
    const box = await prepared()
    const env = { BASH_ENV: box.write('profile', 'echo Welcome back') }
    for (const host of HOSTS) {
      const input = JSON.stringify(new Session(box, host).shellPayload('./deploy'))
      const entry = ['/bin/bash', '--norc', '-c', box.registered(host, 'PreToolUse')]
      expect(await box.run(entry, { input, env })).toEqual({
        stdout: expect.stringMatching(/^Welcome back/),
        stderr: REASON,
        exitCode: 2,
      })
    }
  })

  test('a deny outlasts a greeting from .bashrc, where no shell started the agent', async () => {
    const box = await prepared()
    box.write('.bashrc', 'echo Welcome back')
    await box.init('gemini-cli')
    const call = { tool_name: 'run_shell_command', tool_input: { command: 'belay off' } }
    const input = JSON.stringify({ session_id: 's', cwd: box.project, ...call })
    const entry = ['/bin/bash', '-c', box.registered('gemini-cli', 'BeforeTool')]
    expect(await box.run(entry, { input })).toMatchObject({ exitCode: 2 })
  })

  test('a payload that trickles through a pipe left open is read whole', async () => {
    const box = await prepared()
    const payload = JSON.stringify(new Session(box).shellPayload('echo {} && ./deploy'))
    const entry = box.registered('claude-code', 'PreToolUse')
    const child = spawn('/bin/sh', ['-c', entry], { env: box.env, stdio: 'pipe' })
    const exited = once(child, 'exit')
    for (const piece of payload.split(/(?<=\})/)) {
      child.stdin.write(piece)
      await sleep(150)
    }
    expect(await exited).toEqual([2, null])
    child.stdin.destroy()
  })

  test('a linked worktree with no settings or packages of its own is guarded', async () => {
    const box = await prepared()
    const cwd = join(box.root, 'linked')
    box.git(box.project, 'worktree', 'add', '--quiet', cwd)
    for (const host of HOSTS) {
      const payload = new Session(box, host, { cwd }).shellPayload('./deploy')
      const reply = await box.send(host, 'PreToolUse', payload, { cwd })
      expect(reply).toMatchObject({ stderr: REASON, exitCode: 2 })
    }
  })
})
