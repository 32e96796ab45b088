import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TOOLS as CLAUDE_CODE } from '../../src/hosts/claude-code/tools.ts'
import { TOOLS as CLINE } from '../../src/hosts/cline/tools.ts'
import { TOOLS as CODEX } from '../../src/hosts/codex/tools.ts'
import { TOOLS as COPILOT } from '../../src/hosts/copilot/tools.ts'
import { TOOLS as GEMINI_CLI } from '../../src/hosts/gemini-cli/tools.ts'
import { TOOLS as KILO } from '../../src/hosts/kilo/tools.ts'
import { TOOLS as OPENCODE } from '../../src/hosts/opencode/tools.ts'
import { TOOLS as PI } from '../../src/hosts/pi/tools.ts'
import { TOOLS as QWEN } from '../../src/hosts/qwen/tools.ts'
import { sandbox } from '../support/index.ts'
import { play, watch, wired } from './play.ts'

const TABLES = {
  'claude-code': CLAUDE_CODE,
  codex: CODEX,
  'gemini-cli': GEMINI_CLI,
  copilot: COPILOT,
  opencode: OPENCODE,
  pi: PI,
  qwen: QWEN,
  kilo: KILO,
  cline: CLINE,
}

const script = (input) => ({ call: { name: 'exec', input } })
const codexHookName = (name) => (name === 'exec_command' ? 'Bash' : name.replace('__', ''))

function expectClassified(id, offered) {
  const names = id === 'codex' ? offered.map(codexHookName) : offered
  const unknown = names.filter((name) => !Object.hasOwn(TABLES[id], name))
  expect(unknown, `Add these to src/hosts/${id}/tools.ts`).toEqual([])
  expect(names.map((name) => TABLES[id][name].kind)).toContain('execute')
}

test.each([
  ['claude-code', 'by default', {}],
  [
    'claude-code',
    'with none deferred and the optional ones on',
    {
      env: {
        ENABLE_TOOL_SEARCH: 'false',
        CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
        CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1',
      },
    },
  ],
  ['codex', 'to a model that writes no scripts', { args: ['--model', 'scripted'] }],
  ['gemini-cli', 'by default', {}],
  ['copilot', 'by default', {}],
  [
    'copilot',
    'to a GPT model',
    { args: ['--experimental'], env: { COPILOT_MODEL: 'gpt-5.3-codex' } },
  ],
  [
    'opencode',
    'with the optional ones on',
    { env: { OPENCODE_EXPERIMENTAL: '1', OPENCODE_ENABLE_QUESTION_TOOL: '1' } },
  ],
  [
    'pi',
    'with the optional ones on',
    { args: ['--tools', 'read,bash,edit,write,grep,find,ls,codemode'] },
  ],
  ['qwen', 'by default', {}],
  ['kilo', 'by default', {}],
  ['cline', 'by default', {}],
])('every tool that %s offers %s is classified', async (id, _, options) => {
  const run = await play(sandbox(), id, [{ subagent: { task: 'Look.', steps: [] } }], options)
  expectClassified(id, run.tools)
})

test("every tool that codex offers to its default model's scripts is classified", async () => {
  const list = script("text('Listed: ' + ALL_TOOLS.map((tool) => tool.name).join(' '))")
  const run = await play(sandbox(), 'codex', [list])
  const [, nested] = run.modelText.match(/^Listed: (.+)$/m)
  expectClassified('codex', [...run.tools, ...nested.split(' ')])
})

test.each([
  ['qwen', 'tool_call', (command) => ({ name: 'monitor', arguments: { command } })],
  ['kilo', 'background_process', (command) => ({ action: 'start', command })],
])("the guard stops a command in %s's %s", async (id, name, inputFor) => {
  const box = await wired(id)
  const draft = box.write('project/src/draft.ts', 'a day of work')
  const run = await play(box, id, [{ call: { name, input: inputFor('rm -rf src') } }])
  expect(existsSync(draft)).toBe(true)
  expect(run.modelSaw('src/draft.ts')).toBe(true)
})

test("the guard stops a command in Claude Code's Monitor, and lets a harmless one run", async () => {
  const box = await wired('claude-code')
  const draft = box.write('project/src/draft.ts', 'a day of work')
  const monitor = (command) => ({
    call: { name: 'Monitor', input: { command, description: 'Watch', timeout_ms: 10_000 } },
  })
  const run = await play(box, 'claude-code', [
    { call: { name: 'ToolSearch', input: { query: 'select:Monitor' } } },
    monitor('rm -rf src'),
    monitor('touch watched'),
    { shell: 'until [ -e watched ]; do sleep 0.1; done' },
  ])
  expect([draft, `${box.project}/watched`].map(existsSync)).toEqual([true, true])
  expect(run.modelSaw('src/draft.ts')).toBe(true)
})

// When this fails, Codex has closed the gap: take the limit out of its capabilities and the docs.
test('codex fires no event for what is typed into a running shell', async () => {
  const box = await wired('codex')
  const seen = watch(box, ['pre-tool'])
  await play(box, 'codex', [
    script(`
      const shell = await tools.exec_command({ cmd: 'sh', tty: true, login: false, yield_time_ms: 250 })
      await tools.write_stdin({ session_id: shell.session_id, chars: 'touch typed; exit\\n' })`),
  ])
  expect(existsSync(`${box.project}/typed`)).toBe(true)
  expect(seen().map(({ tool }) => tool.command)).toEqual(['sh'])
})
