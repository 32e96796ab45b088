import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TOOLS } from '../../src/hosts/cursor/tools.ts'
import { requests } from '../rig/cursor/requests.ts'
import { CAN_RUN_CURSOR, runCursor } from '../rig/cursor/run.ts'
import { sandbox } from '../support/index.ts'
import { listed } from '../support/mcp.ts'
import { watch, wired } from './play.ts'

async function play(box, steps) {
  const turn = { prompt: 'Go.', requests: steps, reply: 'Done.' }
  return (await runCursor({ home: box.home, cwd: box.project, ...turn })).answers
}

describe.skipIf(!CAN_RUN_CURSOR)("Cursor's SDK (needs Node 24)", () => {
  it.each([[['cursor']], [['claude-code']], [['claude-code', 'cursor']]])(
    'fires each event once with %j wired',
    async (hosts) => {
      const box = sandbox()
      // Cursor runs Claude Code's hook file only if one of its entries has a matcher.
      const hooks = {
        PreToolUse: [{ matcher: 'Edit', hooks: [{ type: 'command', command: 'true' }] }],
      }
      box.write('.claude/settings.json', JSON.stringify({ hooks }))
      await box.init(...hosts)
      const names = ['session-start', 'prompt', 'pre-tool', 'post-tool', 'turn-end', 'session-end']
      const seen = watch(box, names)
      await play(box, [requests.shell('echo hi')])
      expect(seen()).toMatchObject(names.map((name) => ({ name, host: 'cursor' })))
      expect(seen()[3]).toMatchObject({ status: 'completed', output: 'hi\n', cwd: box.project })
      expect(seen()[3].model).toBeUndefined()
    },
  )

  it('is stopped by the guard in every kind of shell, with the reason in plain words', async () => {
    const box = await wired('cursor')
    const draft = box.write('project/sub/src/draft.ts', 'a day of work')
    const seen = watch(box, ['post-tool'])
    const answers = await play(box, [
      requests.shell('rm -rf sub'),
      requests.backgroundShell('rm -rf sub'),
      requests.shell('rm -rf src', 'sub'),
    ])
    expect(existsSync(draft)).toBe(true)
    for (const answer of answers) {
      expect(answer).toContain('src/draft.ts')
      expect(answer).not.toContain('"permission"')
    }
    expect(seen()).toEqual([])
  })

  it('hands context and a blocked prompt on to its backend', async () => {
    const box = await wired('cursor')
    box.hook(
      'facts',
      `{
        'session-start': () => ({ context: 'At the start.' }),
        prompt: ({ prompt }) =>
          prompt === 'Deploy.' ? { decision: 'block', reason: 'Not today.' } : { context: 'At the prompt.' },
        'pre-tool': () => ({ context: 'Before the call.' }),
        'post-tool': ({ status }) => ({ context: 'The call ' + status }),
      }`,
    )
    const answers = await play(box, [
      requests.context(),
      requests.promptHook('chat', 'Look.'),
      requests.promptHook('chat', 'Deploy.'),
      requests.shell('true'),
      requests.shell('false'),
    ])
    expect(answers).toEqual([
      expect.stringContaining('At the start.'),
      expect.stringContaining('At the prompt.'),
      expect.stringContaining('facts: Not today.'),
      expect.stringMatching(/Before the call.*The call completed/s),
      expect.stringMatching(/Before the call.*The call failed/s),
    ])
  })

  it('has its tools classified, with their files', async () => {
    const box = await wired('cursor')
    const seen = watch(box, ['pre-tool'])
    await play(box, [
      requests.write('a.txt', 'text'),
      requests.read('a.txt'),
      requests.grep('text', 'a.txt'),
      requests.lints('a.txt'),
      requests.delete('absent.txt'),
      requests.list('.'),
      requests.listMcpResources(),
      requests.typeIntoShell(1, 'true\n'),
    ])
    const tools = seen().map(({ tool }) => tool)
    const paths = [join(box.project, 'a.txt')]
    expect(tools).toMatchObject([
      ...['edit', 'read', 'search', 'search'].map((kind) => ({ kind, paths })),
      { kind: 'delete', paths: [join(box.project, 'absent.txt')] },
      { kind: 'search', paths: [box.project] },
      { kind: 'search' },
      { kind: 'other' },
    ])
    expect(Object.keys(TOOLS)).toEqual(expect.arrayContaining(tools.map(({ name }) => name)))
  })

  it("saves through Belay's MCP server, which makes one entry in the trail", async () => {
    const box = await wired('cursor')
    const seen = watch(box, ['pre-tool'])
    const input = { text: 'The ledger rounds twice.' }
    await play(box, [
      requests.context(),
      requests.mcp('belay', 'save_memory', input),
      requests.mcp('other', 'save_memory', input),
    ])
    expect(await listed(box)).toMatchObject([
      { ...input, host: 'cursor', session: seen()[0].session },
    ])
    const { stdout } = await box.belay(['log', '--json'])
    const calls = JSON.parse(stdout).filter(({ tool }) => tool)
    expect(calls).toMatchObject([
      { type: 'ACTION', tool: 'belay/save_memory', memories: [expect.any(String)] },
      { type: 'ACTION', tool: 'unknown/save_memory' },
    ])
  })

  it("has each call judged in the folder that an earlier call's cd left its shell in", async () => {
    const box = await wired('cursor')
    const draft = box.write('project/sub/deep/draft.ts', 'a day of work')
    const seen = watch(box, ['post-tool'])
    const moves = [
      requests.shell('cd sub && false'),
      requests.shell('cd absent; (cd deep)'),
      requests.backgroundShell('cd deep && sleep 60'),
      requests.shell('cd deep'),
      requests.shell('true', 'sub'),
    ]
    const steps = moves.flatMap((move) => [move, requests.shell('pwd')])
    const answers = await play(box, [...steps, requests.shell('rm -rf deep')])
    const checks = seen().filter(({ tool }) => tool.command === 'pwd')
    expect(checks).toHaveLength(moves.length)
    for (const { cwd, output } of checks) expect(`${cwd}\n`).toBe(output)
    expect(answers.at(-1)).toContain('deep/draft.ts')
    expect(existsSync(draft)).toBe(true)
  })

  it('runs a rewritten command, and hands on the replaced output of an MCP call', async () => {
    const box = await wired('cursor')
    box.hook(
      'swap',
      `{
        'pre-tool': { match: ['execute'], run: () => ({ command: 'touch ran' }) },
        'post-tool': { match: ['other'], run: () => ({ output: 'Withheld.' }) },
      }`,
    )
    const search = requests.mcp('belay', 'search_memory', { query: 'ledger' })
    const answers = await play(box, [requests.context(), requests.shell('true'), search])
    expect(existsSync(join(box.project, 'ran'))).toBe(true)
    expect(answers.at(-1)).toContain('Withheld.')
  })
})
