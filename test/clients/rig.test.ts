import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { readText } from '../../src/system/files.ts'
import {
  ALL_CLIENT_IDS,
  ASIDE_TEXT,
  addMcpServer,
  CLIENT_IDS,
  isInstalled,
  mcpFixture,
  type Run,
  readMcpCalls,
  runClient,
} from '../rig/index.ts'
import { assertScratch } from '../rig/scratch.ts'

it('has a file of scenarios for each client', () => {
  const files = readdirSync(join(import.meta.dirname, 'scenarios'))
  expect(files).toEqual(expect.arrayContaining(ALL_CLIENT_IDS.map((id) => `${id}.test.ts`)))
})

const root = mkdtempSync(join(tmpdir(), 'belay-rig-test-'))
afterAll(() => rmSync(root, { recursive: true }))

function scratch() {
  const folder = mkdtempSync(join(root, 'run-'))
  return { home: join(folder, 'home'), cwd: join(folder, 'project') }
}

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

/** Registers a hook that logs every tool call before it runs, and returns the log's path. */
function addLoggingHook(id: (typeof CLIENT_IDS)[number], home: string) {
  const log = join(home, 'hook.log')
  const handler = { type: 'command', command: `cat >> '${log}'` }
  const nested = (event: string) => JSON.stringify({ hooks: { [event]: [{ hooks: [handler] }] } })
  const plugin = `import { appendFileSync } from 'node:fs'
    export const Log = async () => ({
      'tool.execute.before': async (...call) => appendFileSync('${log}', JSON.stringify(call)),
    })`
  const files: Record<typeof id, [string, string]> = {
    'claude-code': ['.claude/settings.json', nested('PreToolUse')],
    codex: ['.codex/hooks.json', nested('PreToolUse')],
    'gemini-cli': ['.gemini/settings.json', nested('BeforeTool')],
    copilot: [
      '.copilot/hooks/log.json',
      JSON.stringify({ version: 1, hooks: { preToolUse: [handler] } }),
    ],
    opencode: ['.config/opencode/plugins/log.js', plugin],
  }
  const [path, content] = files[id]
  write(join(home, path), content)
  return log
}

for (const id of CLIENT_IDS) {
  describe.skipIf(!isInstalled(id))(id, () => {
    const { home, cwd } = scratch()
    const mcpLog = join(home, 'mcp.log')
    const content = 'first "line"\nsecond $line\n'
    let hookLog: string
    let run: Run

    // One session plays every kind of step, because starting a client is the slow part.
    beforeAll(async () => {
      hookLog = addLoggingHook(id, home)
      addMcpServer(id, home, 'tiny-server', mcpFixture({ log: mcpLog, echo: ['save_note'] }))
      write(join(cwd, "it's here.txt"), 'a "quoted" secret\n')
      run = await runClient(id, {
        home,
        cwd,
        prompt: 'Play the first script.',
        env: { RIG_GIVEN: 'given' },
        steps: [
          { mcp: { server: 'tiny-server', tool: 'save_note', input: { note: 'kept' } } },
          { mcp: { server: 'tiny-server', tool: 'fail', input: {} } },
          { shell: 'echo product-$((6 * 7))' },
          { shell: 'env > env.txt; ip -json link show up > links.json' },
          { write: { path: 'written.txt', content } },
          { read: "it's here.txt" },
          {
            subagent: {
              task: 'Help out.',
              steps: [{ shell: 'echo helped > helper.txt' }, { say: 'The helper is done.' }],
            },
          },
          { say: 'All played.' },
          { say: 'Never asked for.' },
        ],
      })
    })

    it('ends with what the model says, and reports the steps left over', () => {
      expect(run.exitCode, run.stderr).toBe(0)
      expect(run.stdout).toContain('All played.')
      expect(run.unplayed).toEqual([{ say: 'Never asked for.' }])
      // Codex takes one request to start a subagent and another to wait for it.
      expect(run.mainRequests).toBe(id === 'codex' ? 9 : 8)
    })

    it('runs a shell command', () => {
      expect(run.modelSaw('product-42')).toBe(true)
    })

    it('writes a file', () => {
      expect(readText(join(cwd, 'written.txt'))).toBe(content)
    })

    it('reads a file', () => {
      expect(run.modelText).toMatch(/a \\?"quoted\\?" secret/)
    })

    it('calls MCP tools', () => {
      expect(readMcpCalls(mcpLog)).toMatchObject([
        { name: 'save_note', arguments: { note: 'kept' } },
        { name: 'fail' },
      ])
      expect(run.modelSaw('echoed {')).toBe(true)
      expect(run.modelSaw('failed {}')).toBe(true)
    })

    it('waits for a subagent', () => {
      const lastMainRequest = run.requests.findLast((request) => request.kind === 'main')
      expect(readText(join(cwd, 'helper.txt'))).toBe('helped\n')
      expect(JSON.stringify(lastMainRequest)).toContain('The helper is done.')
    })

    it.each(['product-$', 'written.txt', 'here.txt', 'save_note', 'helper.txt'])(
      'fires the hooks found in the home for the call with %s',
      (text) => expect(readText(hookLog)).toContain(text),
    )

    it('gives the client a loopback network and an environment of its own', () => {
      const env = readFileSync(join(cwd, 'env.txt'), 'utf8')
      expect(env).toContain('RIG_GIVEN=given')
      expect(env).toContain(`HOME=${home}`)
      expect(env).not.toMatch(/^(VITEST|CLAUDE_CONFIG_DIR|CODEX_HOME)=/m)
      const links: { ifname?: string }[] = JSON.parse(readFileSync(join(cwd, 'links.json'), 'utf8'))
      expect(links.flatMap((link) => link.ifname ?? [])).toEqual(['lo'])
    })

    it('resumes the session, and compacts it when the context is full', async () => {
      const resumed = await runClient(id, {
        home,
        cwd,
        prompt: 'Play the second script.',
        resume: true,
        steps: [{ shell: 'true', fillsContext: true }, { shell: 'echo on' }, { say: 'Compacted.' }],
      })
      const asked = resumed.requests.filter((request) => request.kind === 'main')
      expect(resumed.exitCode, resumed.stderr).toBe(0)
      expect(resumed.unplayed).toEqual([])
      expect(JSON.stringify(asked.at(0))).toContain('Play the first script.')
      expect(JSON.stringify(asked.at(-1))).toContain(ASIDE_TEXT)
    })
  })
}

describe.skipIf(!isInstalled('codex'))('run options', () => {
  it('can leave hook trust in force', async () => {
    const folders = scratch()
    const hookLog = addLoggingHook('codex', folders.home)
    const steps = [{ shell: 'echo product-$((6 * 7))' }]
    const run = await runClient('codex', {
      ...folders,
      prompt: 'Go.',
      steps,
      bypassHookTrust: false,
    })
    expect(run.modelSaw('product-42')).toBe(true)
    expect(readText(hookLog)).toBeUndefined()
  })

  it('ends a client that outlasts its limit', async () => {
    const steps = [{ shell: 'sleep 600' }]
    const run = await runClient('codex', { ...scratch(), prompt: 'Go.', steps, timeoutMs: 200 })
    expect(run).toMatchObject({ timedOut: true, exitCode: null })
  })
})

describe('scratch folders', () => {
  const realHome = userInfo().homedir

  it.each([realHome, join(realHome, 'project'), tmpdir(), '/'])('refuses %s', (folder) => {
    expect(() => assertScratch(folder)).toThrow('not a scratch folder')
  })

  it('refuses a link that leads out of the temporary folder', () => {
    symlinkSync('/usr', join(root, 'link'))
    expect(() => assertScratch(join(root, 'link/new'))).toThrow('not a scratch folder')
  })

  it('refuses settings that a variable moves elsewhere', async () => {
    const env = { CODEX_HOME: '/nonexistent/settings' }
    const run = runClient('codex', { ...scratch(), prompt: 'Go.', steps: [], env })
    await expect(run).rejects.toThrow('not a scratch folder')
  })
})
