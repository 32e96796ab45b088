import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/scratch.ts'
import { label } from '../../core/context.ts'
import { eventNameOf, nativeEvents } from '../../core/host.ts'
import { lastTurn } from '../transcripts.ts'
import { copilot } from './index.ts'

const FIXTURES = join(import.meta.dirname, '../../../test/fixtures')
const IN_HOOK = { COPILOT_PROJECT_DIR: '/home/user/project', COPILOT_HOME: '/home/user/.copilot' }
const NOTES = ['/home/user/project/notes.txt']

const recordingsOf = (id) =>
  readdirSync(join(FIXTURES, 'payloads', id)).map((file) => file.replace('.json', ''))
const payloadOf = (name, id = 'copilot') =>
  JSON.parse(readFileSync(join(FIXTURES, 'payloads', id, `${name}.json`)))
const nativeOf = (name) =>
  name.endsWith('-camel')
    ? name.split('-')[0]
    : copilot.protocol.recognise(payloadOf(name), IN_HOOK)

function decode(recording, changes = {}, env = IN_HOOK) {
  const native = nativeOf(recording)
  const payload = { ...payloadOf(recording), ...changes }
  return copilot.protocol.decode({ native, name: eventNameOf(copilot, native), payload, env })
}

describe('payloads', () => {
  const events = nativeEvents(copilot)
  const recordings = recordingsOf('copilot').filter((name) => events.has(nativeOf(name)))
  const isNoTurn = (name) => /(Stop|Submit(ted)?)-in-subagent/.test(name)
  const own = recordings.filter((name) => name.endsWith('-camel'))
  const lookAlikes = recordings.filter((name) => !own.includes(name))

  it('has a recording of every event that it registers, in both dialects', () => {
    expect(new Set(own.map(nativeOf))).toEqual(new Set(events.keys()))
    expect(new Set(lookAlikes.map(nativeOf))).toEqual(new Set(events.keys()))
  })

  it.each(own.filter((name) => !isNoTurn(name)))('decodes %s', (recording) => {
    const { sessionId, parentAgentId, agentId, cwd } = payloadOf(recording)
    const decoded = decode(recording)
    expect(decoded).toMatchObject({ session: parentAgentId ?? sessionId, cwd })
    expect(decoded.data.name).toBe(events.get(nativeOf(recording)))
    expect(decoded.facts.agent?.id).toBe(agentId)
  })

  it.each(lookAlikes.filter((name) => !isNoTurn(name)))('reads %s as its twin', (recording) => {
    const twin = `${recording.replace(/^\w+/, nativeOf(recording))}-camel`
    expect(decode(recording).data).toEqual(decode(twin).data)
    expect(decode(recording).facts).toEqual(decode(twin).facts)
  })

  it('marks an event alike in both dialects', () => {
    expect(decode('PreToolUse-shell').dedupeKey).toBe(decode('preToolUse-shell-camel').dedupeKey)
  })

  it.each(recordings.filter(isNoTurn))('takes %s for no turn', (recording) => {
    expect(decode(recording)).toBeUndefined()
  })

  it.each([
    ['sessionStart-resume', { reason: 'resume' }],
    ['preToolUse-shell', { tool: { kind: 'execute', command: 'touch marker && echo made' } }],
    ['preToolUse-write', { tool: { kind: 'edit', paths: NOTES } }],
    ['preToolUse-read', { tool: { kind: 'read', paths: NOTES } }],
    ['preToolUse-patch', { tool: { kind: 'edit', paths: ['/home/user/project/p.txt'] } }],
    ['postToolUse-shell', { status: 'completed', output: 'made' }],
    ['postToolUse-shell-failed', { status: 'failed' }],
    ['postToolUseFailure-read-failed', { status: 'failed', output: 'Path does not exist' }],
    ['subagentStop', { reply: 'made', continued: false }],
    ['agentStop-continued', { continued: true }],
  ])('reads the details of %s', (recording, data) => {
    expect(decode(`${recording}-camel`).data).toMatchObject(data)
  })

  it.each([
    ['my-notes-save-note', 'my-notes', 'save-note'],
    ['my-list', 'my', 'list'],
    ['team-wiki-find', 'team-wiki', 'find'],
    ['github-mcp-server-get_me', 'github-mcp-server', 'get_me'],
    ['unknown-save-note', 'unknown', 'save-note'],
  ])('splits the MCP name %s', (toolName, server, tool) => {
    const folder = scratch({
      'mcp-config.json': '{ "mcpServers": { "my": {}, "my-notes": {} } }',
      '.mcp.json': '\ufeff{ "mcpServers": { "team-wiki": {} } }',
    })
    const env = { COPILOT_HOME: folder, COPILOT_PROJECT_DIR: folder }
    const { data } = decode('preToolUse-mcp-camel', { toolName }, env)
    expect(data.tool.mcp).toEqual({ server, tool })
  })

  it("does not claim a Claude Code that was started from Copilot's shell, or from a hook", () => {
    for (const name of recordingsOf('claude-code')) {
      const env = { COPILOT_CLI: '1', ...IN_HOOK }
      expect(copilot.protocol.recognise(payloadOf(name, 'claude-code'), env), name).toBeUndefined()
    }
    expect(copilot.protocol.recognise(payloadOf('Stop'), { COPILOT_CLI: '1' })).toBeUndefined()
  })
})

it('denies with exit code 2 only where a start-up file could spoil the JSON', () => {
  const verdict = { decision: 'deny', reason: 'No.' }
  const deny = (env) =>
    copilot.protocol.encode({ verdict }, { name: 'pre-tool', native: 'preToolUse', env })
  const stdout = '{"permissionDecision":"deny","permissionDecisionReason":"No."}\n'
  expect(deny({})).toMatchObject({ stdout, exitCode: 0 })
  expect(deny({ BASH_ENV: '/greeting' })).toMatchObject({ stdout, exitCode: 2 })
})

describe('wiring', () => {
  const machine = { home: '/home/user', env: { COPILOT_HOME: '/moved' }, platform: 'linux' }
  const entry = {
    command: () => 'posix',
    powershell: () => 'windows',
    timeoutSeconds: 30,
    mcp: { command: 'serve', args: [] },
  }

  it.each([
    ['linux', { bash: 'posix' }],
    ['win32', { powershell: 'windows' }],
  ])('is a file of its own on %s, with the timeout in seconds', (platform, command) => {
    const [{ file, content }] = copilot.install.wires({ ...machine, platform }, entry)
    expect(file).toBe('/moved/hooks/belay.json')
    const handler = { type: 'command', ...command, timeoutSec: 30 }
    expect(JSON.parse(content).hooks.preToolUse).toEqual([handler])
  })

  it('finds the setting that switches all hooks off', () => {
    const home = scratch({ '.copilot/settings.json': '{ "disableAllHooks": true }' })
    const obstacles = copilot.install.obstacles({ ...machine, home, env: {} }, home)
    expect(obstacles).toEqual([expect.stringContaining('disableAllHooks')])
  })
})

it("finds the last turn in a transcript, past a subagent's rows and a continuation", () => {
  const rows = [
    { type: 'user.message', data: { content: label({ source: 'nag', text: 'More.' }) } },
    { type: 'user.message', agentId: 'a', data: { content: 'A task.' } },
    { type: 'assistant.message', agentId: 'a', data: { content: 'An answer.' } },
  ]
  const recorded = readFileSync(join(FIXTURES, 'transcripts/copilot.jsonl'), 'utf8')
  const events = [recorded, ...rows.map((row) => JSON.stringify(row))].join('\n')
  expect(lastTurn(copilot.transcript, join(scratch({ events }), 'events'))).toEqual({
    prompt: payloadOf('UserPromptSubmit').prompt,
    reply: 'All done.',
    model: 'mock',
  })
})
