import type { EventData, Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { text } from '../../core/json.ts'
import { describeTool, type ToolTable } from '../tools.ts'
import { snakeCased } from './dialects.ts'
import { mcpServers } from './settings.ts'

export const TOOLS: ToolTable = {
  bash: { kind: 'execute', command: 'command' },
  powershell: { kind: 'execute', command: 'command' },
  view: { kind: 'read', paths: 'path' },
  create: { kind: 'edit', paths: 'path' },
  edit: { kind: 'edit', paths: 'path' },
  apply_patch: { kind: 'edit', patch: 'input' },
  grep: { kind: 'search', paths: 'paths' },
  rg: { kind: 'search', paths: 'paths' },
  glob: { kind: 'search', paths: 'paths' },
  web_fetch: { kind: 'fetch' },
  web_search: { kind: 'fetch' },
  update_todo: { kind: 'think' },
  exit_plan_mode: { kind: 'switch_mode' },
}

/** The look-alike dialect has Claude Code's names for the tools, but not its arguments. */
const OWN_NAMES = new Map<unknown, string>([
  ['Bash', 'bash'],
  ['Read', 'view'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['Grep', 'grep'],
  ['Glob', 'glob'],
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'web_search'],
  ['TodoWrite', 'update_todo'],
  ['Agent', 'task'],
])

const EXIT_CODE = /\n?<shellId: \S+ completed with exit code (-?\d+)>$/

export function toolOf({ payload, env }: HostEvent): Tool {
  const input = payload.tool_args ?? payload.tool_input
  const isPatch = payload.tool_name === 'Edit' && typeof input === 'string'
  const name = isPatch ? 'apply_patch' : (OWN_NAMES.get(payload.tool_name) ?? payload.tool_name)
  const cwd = text(payload.cwd)
  // None of Copilot's own tools has a hyphen in its name.
  const isMcp = typeof name === 'string' && name.includes('-')
  const repository = env.COPILOT_PROJECT_DIR ?? cwd ?? '/'
  const mcp = isMcp ? splitMcpName(name, mcpServers(env, repository)) : undefined
  return describeTool(TOOLS, { name, input, cwd, mcp })
}

/** Either half of `<server>-<tool>` may hold hyphens. An unknown server is taken to have none. */
function splitMcpName(name: string, servers: string[]): Tool['mcp'] {
  const lengths = servers.filter((each) => name.startsWith(`${each}-`)).map(({ length }) => length)
  const end = Math.max(name.indexOf('-'), ...lengths)
  return { server: name.slice(0, end), tool: name.slice(end + 1) }
}

export function postTool(signal: HostEvent): EventData<'post-tool'> {
  const { native, payload } = signal
  const call = { name: 'post-tool', tool: toolOf(signal) } as const
  if (native === 'postToolUseFailure') {
    return { ...call, status: 'failed', output: text(payload.error) }
  }
  const output = text(snakeCased(payload.tool_result).text_result_for_llm)
  if (call.tool.kind !== 'execute') return { ...call, status: 'completed', output }

  // To Copilot every command is a success. The exit code of one that has ended follows its output.
  const ending = output?.match(EXIT_CODE)
  if (!ending) return { ...call, status: 'unknown', output }
  const status = ending[1] === '0' ? 'completed' : 'failed'
  return { ...call, status, output: text(output?.slice(0, ending.index)) }
}
