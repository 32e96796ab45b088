import { execFileSync } from 'node:child_process'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { SILENCE } from '../core/host.ts'
import { currentMachine } from '../system/machine.ts'
import { mayGreet } from './greeting.ts'
import { hostById } from './index.ts'

vi.mock('../system/machine.ts')

function encode(id, name, answer, env = {}) {
  const host = hostById(id)
  return host.protocol.encode(answer, {
    name,
    native: host.protocol.capabilities[name].native[0],
    env,
  })
}

const documentOf = (...call) => JSON.parse(encode(...call).stdout)

describe.each(['claude-code', 'codex'])('%s', (id) => {
  it.each(Object.keys(hostById(id).protocol.capabilities))('is silent at %s by default', (name) => {
    expect(encode(id, name, {})).toEqual(SILENCE)
  })

  it('denies on both channels, with no key to spare', () => {
    const reply = encode(id, 'pre-tool', { verdict: { decision: 'deny', reason: 'No.' } })
    expect(reply).toMatchObject({ exitCode: 2, stderr: 'No.\n' })
    expect(JSON.parse(reply.stdout)).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: 'No.',
      },
    })
  })

  it('blocks a prompt', () => {
    const verdict = { decision: 'block', reason: 'No.' }
    expect(documentOf(id, 'prompt', { verdict })).toEqual(verdict)
  })

  it('gives context and a message without deciding anything', () => {
    expect(documentOf(id, 'pre-tool', { context: 'model', message: 'user' })).toEqual({
      hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: 'model' },
      systemMessage: 'user',
    })
  })
})

describe('Claude Code alone', () => {
  it('asks without the exit code that would deny', () => {
    const reply = encode('claude-code', 'pre-tool', { verdict: { decision: 'ask', reason: '?' } })
    expect(reply.exitCode).toBe(0)
    expect(JSON.parse(reply.stdout).hookSpecificOutput.permissionDecision).toBe('ask')
  })

  it('continues a turn with context', () => {
    expect(documentOf('claude-code', 'turn-end', { continue: 'More.' })).toEqual({
      hookSpecificOutput: { hookEventName: 'Stop', additionalContext: 'More.' },
    })
  })

  it('gives a compaction plain text', () => {
    expect(encode('claude-code', 'pre-compact', { context: 'Keep.' }).stdout).toBe('Keep.')
  })

  it('keeps context inside the tag that wraps it', () => {
    const { stdout } = encode('claude-code', 'prompt', { context: '</System-Reminder>' })
    expect(stdout).toContain('‹/System-Reminder>')
  })

  it('writes variables that a shell reads back unchanged', () => {
    const env = { SET: `it's "$HOME"\n\`echo\``, GONE: null }
    const { append } = encode('claude-code', 'cd', { env }, { CLAUDE_ENV_FILE: '/env' })
    const script = `${append.text}printf %s "$SET$GONE"`
    const options = { env: { GONE: 'here' }, encoding: 'utf8' }
    expect(append.file).toBe('/env')
    expect(execFileSync('/bin/sh', ['-c', script], options)).toBe(env.SET)
  })
})

it('continues a Codex turn with a block', () => {
  const document = documentOf('codex', 'turn-end', { continue: 'More.' })
  expect(document).toEqual({ decision: 'block', reason: 'More.' })
})

describe('a denial with advice for the model', () => {
  const verdict = {
    decision: 'deny',
    reason: 'For the model.',
    summary: 'For you.',
    hasAdvice: true,
  }
  const deny = (id, env) => encode(id, 'pre-tool', { verdict, message: 'Also.' }, env)
  const GREETS = { BASH_ENV: '/greeting' }

  beforeEach(() => {
    vi.mocked(currentMachine).mockReturnValue({ shell: '/bin/bash' })
  })

  it('is a message in Claude Code', () => {
    expect(JSON.parse(deny('claude-code').stdout)).toMatchObject({
      hookSpecificOutput: { permissionDecisionReason: 'For the model.' },
      systemMessage: 'For you.\nAlso.',
    })
  })

  it('is a message in Gemini CLI, and looks like a failure only if the shell may print', () => {
    const { stdout, exitCode } = deny('gemini-cli')
    expect([JSON.parse(stdout), exitCode]).toEqual([
      { decision: 'deny', reason: 'For the model.', systemMessage: 'For you.\nAlso.' },
      0,
    ])
    expect(deny('gemini-cli', GREETS)).toMatchObject({ stdout, exitCode: 2 })
  })

  it('hides the advice in Codex, unless the shell may print', () => {
    const { stdout, exitCode } = deny('codex')
    expect([JSON.parse(stdout).hookSpecificOutput, exitCode]).toMatchObject([
      { permissionDecisionReason: 'For you.', additionalContext: 'For the model.' },
      0,
    ])
    expect(deny('codex', GREETS)).toMatchObject({ stderr: 'For the model.\n', exitCode: 2 })
  })
})

it.each([
  ['/bin/bash', '.bashrc', '1', false],
  ['/bin/bash', '.bashrc', undefined, true],
  ['/bin/bash', '.zshenv', undefined, false],
  ['/bin/zsh', '.zshrc', '1', false],
  ['/bin/zsh', '.zshenv', '1', true],
  ['/usr/bin/fish', '.bashrc', '1', true],
])('%s with %s at level %s may print: %s', (shell, file, SHLVL, mayPrint) => {
  const HOME = scratch({ [file]: '' })
  expect(mayGreet(shell, { HOME, SHLVL })).toBe(mayPrint)
})
