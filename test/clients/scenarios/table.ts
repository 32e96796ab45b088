import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { hostById } from '../../../src/hosts/index.ts'
import { addMcpServer, CLIENT_IDS, mcpFixture, readMcpCalls } from '../../rig/index.ts'
import { play, watch, wired } from '../play.ts'

// One table for every real client. What a host cannot do is read from its capabilities.

const SHELL = { shell: 'echo ran > ran' }
const EDIT = { write: { path: 'notes.txt', content: 'One.\n' } }
const MCP = { mcp: { server: 'notes', tool: 'echo', input: { text: 'One.' } } }

const SWAP = `{
  'pre-tool': ({ tool }) => (tool.command === 'echo old' ? { command: 'touch ran' } : undefined),
  'post-tool': ({ output }) => ({ output: output?.replace(/-4711|-one/g, '-hidden') }),
}`

/** By default Gemini offers no shell to a headless run, and OpenCode asks for no permission. */
const ASKING = {
  'gemini-cli': { args: ['--allowed-tools', 'run_shell_command(echo)'] },
  opencode: { env: { OPENCODE_PERMISSION: '{"bash":{"*":"ask","echo *":"allow"}}' } },
  kilo: { env: { KILO_PERMISSION: '{"bash":{"*":"ask","echo *":"allow"}}' } },
}

const exists = (box, path) => existsSync(join(box.project, path))

function serveMcp(box, id) {
  const log = join(box.home, 'mcp-calls')
  addMcpServer(id, box.home, 'notes', mcpFixture({ log }))
  return () => readMcpCalls(log)
}

/** Cline resumes a session, and takes up a continuation, only in a terminal. */
const inClineTerminal = (id, ...terminal) => (id === 'cline' ? { terminal, mayFail: true } : {})

/** Each client calls this from a file of its own, so that vitest can run them side by side. */
export function testScenarios(id) {
  const fires = (name) => name in hostById(id).protocol.capabilities
  const can = (name, effect) =>
    hostById(id).protocol.capabilities[name]?.effects.includes(effect) ?? false
  const rewrites = can('pre-tool', 'command')

  it('gives the model context from the start, a prompt and both sides of a call', async () => {
    const box = await wired(id)
    const names = ['session-start', 'prompt', 'pre-tool', 'post-tool']
    const hooks = names.map((name) => `'${name}': () => ({ context: 'Noted at ${name}.' })`)
    box.hook('notes', `{ ${hooks.join(', ')} }`)
    const run = await play(box, id, [SHELL])

    // Context that an event cannot carry waits for the next one that can.
    for (const name of names) expect(run.modelSaw(`Noted at ${name}.`), name).toBe(fires(name))
    const first = JSON.stringify(run.requests.find(({ kind }) => kind === 'main'))
    expect(first).toContain('Noted at session-start.')
    expect(first).toContain('Noted at prompt.')
  })

  it('denies a shell call, a file edit and an MCP call, each with its reason', async () => {
    const box = await wired(id)
    const mcpCalls = serveMcp(box, id)
    const reason = "'No ' + (tool.mcp?.server ?? tool.kind) + ' today'"
    box.hook('no', `{ 'pre-tool': ({ tool }) => ({ decision: 'deny', reason: ${reason} }) }`)
    const run = await play(box, id, [SHELL, EDIT, MCP])

    expect(run.unplayed).toEqual([])
    expect([exists(box, 'ran'), exists(box, 'notes.txt'), mcpCalls()]).toEqual([false, false, []])
    for (const what of ['execute', 'edit', 'notes']) {
      expect(run.modelSaw(`No ${what} today`), what).toBe(true)
    }
  })

  it('shows a plugin the same calls as every other host, and the events it declares', async () => {
    const box = await wired(id)
    const mcpCalls = serveMcp(box, id)
    const once = ['session-start', 'prompt', 'turn-end', 'session-end']
    const seen = watch(box, [...once, 'pre-tool', 'post-tool', 'pre-compact'])
    await play(box, id, [SHELL, EDIT, MCP, { say: 'All three.' }])

    expect([exists(box, 'ran'), exists(box, 'notes.txt')]).toEqual([true, true])
    expect(mcpCalls()).toHaveLength(1)
    const named = (name) => seen().filter((event) => event.name === name)
    for (const name of ['pre-tool', 'post-tool']) {
      const tools = named(name).map(({ tool }) => tool)
      expect(tools.map(({ kind, command, paths, mcp }) => ({ kind, command, paths, mcp }))).toEqual(
        [
          { kind: 'execute', command: SHELL.shell, paths: [] },
          { kind: 'edit', paths: [join(box.project, 'notes.txt')] },
          { kind: 'other', paths: [], mcp: { server: 'notes', tool: 'echo' } },
        ],
      )
    }
    // Qwen Code ends no session when it runs headless.
    const isDue = (name) => fires(name) && !(id === 'qwen' && name === 'session-end')
    for (const name of once) expect(named(name), name).toHaveLength(isDue(name) ? 1 : 0)
    expect(named('pre-compact')).toEqual([])
    expect(named('turn-end')).toMatchObject([{ prompt: 'Go.', reply: 'All three.' }])
    const [{ session }] = seen()
    for (const event of seen()) {
      expect(event).toMatchObject({ host: id, session, project: box.project, attended: false })
    }
  })

  it('keeps a blocked prompt from the model, if it declares that it can', async () => {
    const box = await wired(id)
    box.hook('gate', `{ prompt: () => ({ decision: 'block', reason: 'Not now.' }) }`)
    const run = await play(box, id, [], { mayFail: true })
    expect(run.mainRequests).toBe(can('prompt', 'block') ? 0 : 1)
  })

  it('runs a rewritten command if it can, and shows the model a replaced output', async () => {
    const box = await wired(id)
    const mcpCalls = serveMcp(box, id)
    box.write('project/code.txt', 'read-4711\n')
    box.hook('swap', SWAP)
    const seen = watch(box, ['post-tool'])
    // Qwen Code sometimes loses the output of a command that ends at once, with or without hooks.
    const print = { shell: 'echo out-$((4700 + 11)); echo err-$((4700 + 11)) >&2; sleep 0.2' }
    const mcp = { mcp: { ...MCP.mcp, input: { text: 'mcp-one' } } }
    const run = await play(box, id, [{ shell: 'echo old' }, print, { read: 'code.txt' }, mcp])

    expect(exists(box, 'ran')).toBe(rewrites)
    expect(seen()[0].tool.command).toBe(rewrites ? 'touch ran' : 'echo old')
    expect(mcpCalls()).toHaveLength(1)
    expect(run.modelSaw('-4711')).toBe(false)
    for (const text of ['out', 'err', 'read', 'mcp']) {
      expect(run.modelSaw(`${text}-hidden`), text).toBe(true)
    }
  })

  // pi has no permissions.
  it.runIf(rewrites && id !== 'pi')(
    'still needs its own permission for a rewritten command',
    async () => {
      const box = await wired(id)
      box.hook('swap', SWAP)
      const seen = watch(box, ['pre-tool'])
      const { args, env } = ASKING[id] ?? {}
      await play(box, id, [{ shell: 'echo old' }], {
        bypassPermissions: false,
        mayFail: true,
        args,
        env,
      })
      expect(seen().at(-1).tool.command).toBe('touch ran')
      expect(exists(box, 'ran')).toBe(false)
    },
  )

  it('lets a call through once when the user sends its code as a prompt', async () => {
    const box = await wired(id)
    box.hook('unsure', `{ 'pre-tool': () => ({ decision: 'ask', reason: 'Is it wanted?' }) }`)
    const step = { shell: 'echo ran >> ran' }
    const run = await play(box, id, [step])
    expect(exists(box, 'ran')).toBe(false)
    expect(run.modelSaw('Is it wanted?')).toBe(true)

    const [prompt] = run.modelText.match(/belay pass [0-9a-f]{10}/)
    const typing = inClineTerminal(
      id,
      { waitFor: 'Done.' },
      { send: prompt },
      { waitFor: 'Ran once.' },
    )
    await play(box, id, [step, step, { say: 'Ran once.' }], { prompt, resume: true, ...typing })
    expect(box.read('project/ran')).toBe('ran\n')
  })

  it('continues a turn once however often a hook asks, if it declares that it can', async () => {
    const box = await wired(id)
    box.hook('nag', `{ 'turn-end': () => ({ continue: 'Check the changelog.' }) }`)
    const prompts = watch(box, ['prompt'])
    const steps = [{ say: 'One.' }, { say: 'Two.' }, { say: 'Three.' }]
    const run = await play(box, id, steps, inClineTerminal(id, { waitFor: 'Two.' }))

    const isContinued = can('turn-end', 'continue')
    expect(run.modelSaw('Check the changelog.')).toBe(isContinued)
    expect(run.unplayed).toEqual(steps.slice(isContinued ? 2 : 1))
    expect(prompts()).toHaveLength(1)
  })

  it('has its turn recalled by another agent in the same repository, and in no other', async () => {
    const other = CLIENT_IDS.includes(id) ? CLIENT_IDS.at(CLIENT_IDS.indexOf(id) - 1) : 'codex'
    const box = await wired(id, other)
    const finding = 'The invoice exporter rounds twice, in ledger_totals.'
    await play(box, id, [{ say: finding }], { prompt: 'Why is the invoice exporter off?' })

    const prompt = 'Mend the rounding in the invoice exporter.'
    const elsewhere = await play(box, other, [], { prompt, cwd: box.repository('other') })
    expect(elsewhere.modelSaw(prompt)).toBe(true)
    expect(elsewhere.modelSaw('ledger_totals')).toBe(false)

    const here = await play(box, other, [], { prompt })
    expect(here.modelSaw(finding)).toBe(true)
    expect(here.modelSaw('belay source="memory"')).toBe(true)
  })

  it('denies a call when a hook that must check it crashes', async () => {
    const box = await wired(id)
    box.hook('brittle', `{ 'pre-tool': { onFailure: 'refuse', run: () => process.exit(1) } }`)
    const run = await play(box, id, [SHELL])
    expect(exists(box, 'ran')).toBe(false)
    expect(run.modelText).toContain('brittle')
  })

  it('is not held up by a Belay that was removed', async () => {
    const box = await wired(id)
    box.hook('no', `{ 'pre-tool': { onFailure: 'refuse', run: () => ({ decision: 'deny' }) } }`)
    await box.belay(['server', 'stop'])
    rmSync(box.belayHome, { recursive: true })
    const run = await play(box, id, [SHELL, { say: 'Finished.' }])
    expect(exists(box, 'ran')).toBe(true)
    expect(run.mainRequests).toBe(2)
  })
}
