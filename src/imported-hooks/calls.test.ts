import { expect, test } from 'vitest'
import { TOOLS as CODEX } from '../hosts/codex/tools.ts'
import { TOOLS as COPILOT } from '../hosts/copilot/tools.ts'
import { TOOLS as GEMINI } from '../hosts/gemini-cli/tools.ts'
import { TOOLS as OPENCODE } from '../hosts/opencode/tools.ts'
import { describeTool } from '../hosts/tools.ts'
import { toClaudeCalls } from './calls.ts'

const PATCH = '*** Begin Patch\n*** Update File: a\n@@\n-1\n+2\n*** End Patch\n'
const EDIT = ['Edit', { file_path: '/p/a', old_string: '1', new_string: '2' }]

test.for([
  ['apply_patch', CODEX, { command: PATCH }, EDIT],
  ['apply_patch', COPILOT, PATCH, EDIT],
  ['apply_patch', OPENCODE, { patchText: PATCH }, EDIT],
  ['edit', COPILOT, { path: 'a', old_str: '1', new_str: '2' }, EDIT],
  ['edit', OPENCODE, { filePath: 'a', oldString: '1', newString: '2' }, EDIT],
  ['replace', GEMINI, { file_path: 'a', old_string: '1', new_string: '2' }, EDIT],
  ['create', COPILOT, { path: 'a', file_text: PATCH }, ['Write', { content: PATCH }]],
  ['view', COPILOT, { path: 'a' }, ['Read', { file_path: '/p/a' }]],
  ['run_shell_command', GEMINI, { command: 'ls' }, ['Bash', { command: 'ls' }]],
  [
    'grep_search',
    GEMINI,
    { pattern: 'x', dir_path: 'a' },
    ['Grep', { pattern: 'x', path: '/p/a' }],
  ],
  ['glob', OPENCODE, { pattern: '*.ts' }, ['Glob', { pattern: '*.ts' }]],
  ['web_fetch', GEMINI, { prompt: 'Read https://a.test' }, ['WebFetch', { url: 'https://a.test' }]],
  ['collaborationspawn_agent', CODEX, { message: 'Go' }, ['Agent', { prompt: 'Go' }]],
])('%s becomes a call of Claude Code (%#)', ([name, table, input, [tool_name, tool_input]]) => {
  const tool = describeTool(table, { name, input, cwd: '/p' })
  const calls = toClaudeCalls({ name: 'pre-tool', cwd: '/p', tool })
  expect(calls).toMatchObject([{ tool_name, tool_input }])
})
