import { resolve } from 'node:path'
import type { HookEvent, Tool } from '../core/events.ts'
import { type Fields, fields, list, text } from '../core/json.ts'
import { words } from '../core/text.ts'
import { patchedFiles } from '../hosts/patch.ts'

/** A call of a tool, with Claude Code's names for the tool and its arguments. */
export interface ClaudeCall {
  tool_name: string
  tool_input: Fields
}

type ToolEvent = HookEvent<'pre-tool' | 'post-tool'>

/** The tools of Claude Code that other agents' calls are turned into. */
export const CLAUDE_TOOLS = words('Bash Read Write Edit Grep Glob WebFetch WebSearch Agent')

/** How the agents spell the arguments of an edit. */
const SPELLINGS = {
  old: ['old_string', 'old_str', 'oldString', 'old_text', 'oldText'],
  new: ['new_string', 'new_str', 'newString', 'new_text', 'newText'],
  content: ['content', 'file_text'],
}
const STARTS_SUBAGENT = /^(task|agent)$|(invoke|spawn)_agent$/

/** The calls that Claude Code would make to do the same. Each of its file tools takes one file. */
export function toClaudeCalls(event: ToolEvent): ClaudeCall[] {
  const { tool } = event
  const input = fields(tool.input)
  const call = (tool_name: string, changes: Fields = {}): ClaudeCall => ({
    tool_name,
    tool_input: { ...input, ...changes },
  })
  if (tool.mcp) return [call(`mcp__${tool.mcp.server}__${tool.mcp.tool}`)]
  switch (tool.kind) {
    case 'execute':
      return [call('Bash', { command: tool.command ?? '' })]
    case 'read':
      return tool.paths.map((file_path) => call('Read', { file_path }))
    case 'edit':
    case 'delete':
    case 'move':
      return tool.name === 'apply_patch' ? patchCalls(event) : editCalls(tool)
    case 'search': {
      const name = /grep|rg|search/i.test(tool.name) ? 'Grep' : 'Glob'
      const paths = tool.paths.length > 0 ? tool.paths : [undefined]
      return paths.map((path) => call(name, { pattern: input.pattern ?? '*', path }))
    }
    case 'fetch': {
      if (/search/i.test(tool.name)) return [call('WebSearch')]
      // Gemini CLI has the addresses in its prompt.
      const urls = text(input.url) ? [input.url] : text(input.prompt)?.match(/https?:\/\/\S+/g)
      return (urls ?? ['']).map((url) => call('WebFetch', { url }))
    }
    default: {
      if (!STARTS_SUBAGENT.test(tool.name)) return [call(tool.name)]
      const subagent_type = input.subagent_type ?? input.agent_type ?? input.agent_name
      return [call('Agent', { prompt: input.prompt ?? input.message, subagent_type })]
    }
  }
}

function editCalls({ input, paths }: Tool): ClaudeCall[] {
  const edits = [input, ...list(fields(input).edits)].map(fields)
  const read = (argument: keyof typeof SPELLINGS): string | undefined => {
    const values = edits.flatMap((edit) => SPELLINGS[argument].map((name) => edit[name]))
    const texts = values.filter((value) => typeof value === 'string')
    return texts.length > 0 ? texts.join('\n') : undefined
  }
  const [before, after, content] = [read('old'), read('new'), read('content')]
  return paths.map((path) =>
    before === undefined ? write(path, content ?? after ?? '') : edit(path, before, after ?? ''),
  )
}

/** A file that goes counts as edited before the call, so that a hook which protects it can object. */
function patchCalls({ name, tool, cwd }: ToolEvent): ClaudeCall[] {
  const texts = [tool.input, ...Object.values(fields(tool.input))].flatMap(
    (each) => text(each) ?? [],
  )
  const files = texts.flatMap(patchedFiles)
  return files.flatMap(({ action, path, body }, index) => {
    const isGone = action === 'delete' || files[index + 1]?.action === 'move'
    if (isGone && name === 'post-tool') return []
    const file = resolve(cwd, path)
    if (action === 'add') return write(file, `${sideOf(body, '+')}\n`)
    return edit(file, sideOf(body, '-'), sideOf(body, '+'))
  })
}

/** The lines of a patch's hunks as they are before it or after it. */
function sideOf(hunks: string, sign: '-' | '+'): string {
  const lines = hunks.split(/\r?\n/).filter((line) => line[0] === sign || line[0] === ' ')
  return lines.map((line) => line.slice(1)).join('\n')
}

function write(file_path: string, content: string): ClaudeCall {
  return { tool_name: 'Write', tool_input: { file_path, content } }
}

function edit(file_path: string, old_string: string, new_string: string): ClaudeCall {
  return {
    tool_name: 'Edit',
    tool_input: { file_path, old_string, new_string, replace_all: false },
  }
}
