import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/scratch.ts'
import { eventNameOf, nativeEvents } from '../../core/host.ts'
import { quote } from '../../system/quote.ts'
import { claudeCode } from '../claude-code/index.ts'
import { lastTurn } from '../transcripts.ts'
import { geminiCli } from './index.ts'

const FIXTURES = join(import.meta.dirname, '../../../test/fixtures')
const FOLDER = join(FIXTURES, 'payloads/gemini-cli')
const NOTES = ['/home/user/project/notes.txt']
const payloadOf = (name) => JSON.parse(readFileSync(join(FOLDER, `${name}.json`)))

function decode(recording, changes = {}) {
  const payload = { ...payloadOf(recording), ...changes }
  const native = payload.hook_event_name
  return geminiCli.protocol.decode({
    native,
    name: eventNameOf(geminiCli, native),
    payload,
    env: {},
  })
}

describe('payloads', () => {
  const events = nativeEvents(geminiCli)
  const nativeOf = (recording) => payloadOf(recording).hook_event_name
  const recordings = readdirSync(FOLDER)
    .map((file) => file.replace('.json', ''))
    .filter((name) => events.has(nativeOf(name)) && name !== 'PreCompress')

  it('has a recording of every event that it registers', () => {
    expect(new Set(recordings.map(nativeOf))).toEqual(new Set(events.keys()))
  })

  it.each(recordings)('decodes %s', (recording) => {
    const { session_id: session, cwd, timestamp: dedupeKey } = payloadOf(recording)
    const data = { name: events.get(nativeOf(recording)) }
    expect(decode(recording)).toMatchObject({ data, session, cwd, dedupeKey, attended: false })
  })

  it.each([
    ['SessionStart', { reason: 'new' }],
    ['SessionStart-clear', { reason: 'clear' }],
    ['BeforeAgent-with-start-context', { prompt: 'Hello.' }],
    ['BeforeTool-shell', { tool: { kind: 'execute', command: 'touch marker && echo made' } }],
    ['BeforeTool-edit', { tool: { kind: 'edit', paths: NOTES } }],
    ['BeforeTool-read', { tool: { kind: 'read', paths: NOTES } }],
    ['BeforeTool-mcp', { tool: { kind: 'other', mcp: { server: 'tiny', tool: 'save_note' } } }],
    ['AfterTool-shell', { status: 'completed', output: 'made' }],
    ['AfterTool-shell-failed', { status: 'failed', output: undefined }],
    ['AfterTool-read-failed', { status: 'failed', output: expect.stringContaining('not found') }],
    ['AfterTool-mcp', { status: 'completed', output: 'saved {"text":"hello"}' }],
    ['AfterAgent', { reply: 'All done.', continued: false }],
    ['AfterAgent-continued', { prompt: 'Hello.', continued: true }],
  ])('reads the details of %s', (recording, data) => {
    expect(decode(recording).data).toMatchObject(data)
  })

  it('drops the compression that is announced before every request', () => {
    expect(decode('PreCompress')).toBeUndefined()
  })

  it('puts a shell call in the folder that it names, and keeps the session where it began', () => {
    expect(
      decode('BeforeTool-shell', { tool_input: { command: 'ls', dir_path: '../b' } }),
    ).toMatchObject({
      cwd: '/home/user/b',
      workspace: '/home/user/project',
    })
  })

  it('does not take an exit code from the middle of the output', () => {
    const llmContent = 'Output: a\nExit Code: 1\nb\nProcess Group PGID: 7'
    const { data } = decode('AfterTool-shell', { tool_response: { llmContent } })
    expect(data).toMatchObject({ status: 'completed', output: 'a\nExit Code: 1\nb' })
  })
})

describe('replies', () => {
  const encode = (name, answer) =>
    geminiCli.protocol.encode(answer, {
      name,
      native: geminiCli.protocol.capabilities[name].native[0],
      env: {},
    })

  it('denies on both channels', () => {
    expect(encode('pre-tool', { verdict: { decision: 'deny', reason: 'No.' } })).toEqual({
      stdout: '{"decision":"deny","reason":"No."}\n',
      stderr: 'No.\n',
      exitCode: 2,
    })
  })

  it('never leaves stdout empty, which would show the error stream to the user', () => {
    expect(encode('prompt', {})).toEqual({ stdout: '{}\n', stderr: '', exitCode: 0 })
  })
})

describe('wiring', () => {
  const machine = { home: '/home/user', env: {}, platform: 'linux' }
  const entry = {
    command: () => 'posix',
    powershell: () => 'windows',
    timeoutSeconds: 30,
    mcp: { command: 'serve', args: [] },
  }
  const handlerOf = (host, ...call) => host.install.wires(...call)[0].value.hooks[0]

  it('writes a timeout in milliseconds where Claude Code takes seconds', () => {
    expect(handlerOf(geminiCli, machine, entry).timeout).toBe(30_000)
    expect(handlerOf(claudeCode, machine, entry).timeout).toBe(30)
  })

  it('uses PowerShell on Windows', () => {
    expect(handlerOf(geminiCli, { ...machine, platform: 'win32' }, entry).command).toBe('windows')
  })

  it('honours GEMINI_CLI_HOME', () => {
    const [{ file }] = geminiCli.install.wires(
      { ...machine, env: { GEMINI_CLI_HOME: '/moved' } },
      entry,
    )
    expect(file).toBe('/moved/.gemini/settings.json')
  })

  it('leaves nothing in a path for Gemini to expand', () => {
    const path = "/Jo O'Doe/$HOME/x"
    const printing = { ...entry, command: () => `printf %s ${quote(path)}` }
    const { command } = handlerOf(geminiCli, machine, printing)
    expect(command).not.toContain('$HOME')
    expect(execFileSync('/bin/sh', ['-c', command], { encoding: 'utf8' })).toBe(path)
  })

  it.each([
    ['{ "hooksConfig": { "enabled": false } }', 1],
    ['\ufeff// Mine\r\n{ "hooksConfig": { "disabled": ["belay"] } }', 1],
    ['{ "hooksConfig": { "disabled": ["other"] } }', 0],
    ['{ broken', 0],
  ])('finds what switches the hooks off in %j', (settings, count) => {
    const home = scratch({ '.gemini/settings.json': settings })
    expect(geminiCli.install.obstacles({ ...machine, home }, home)).toHaveLength(count)
  })
})

it('finds the last turn in a transcript', () => {
  expect(lastTurn(geminiCli.transcript, join(FIXTURES, 'transcripts/gemini-cli.jsonl'))).toEqual({
    prompt: payloadOf('BeforeAgent').prompt,
    reply: 'All done.',
    model: 'gemini-2.5-pro',
  })
})
