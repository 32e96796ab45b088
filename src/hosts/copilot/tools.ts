import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { text } from '../../core/json.ts'
import { readClaudeResult, type ToolDialect, type ToolResult } from '../claude-format/decode.ts'
import { otherTools, type ToolShape, type ToolTable } from '../tools.ts'
import { listMcpServers } from './settings.ts'

/** Older versions can type into a running shell. */
const TYPING: ToolShape = {
  kind: 'execute',
  command: 'input',
  isCommandOptional: true,
  parseKeys: (keys) => keys.replace(/\{enter\}|\r/g, '\n'),
}

export const TOOLS: ToolTable = {
  bash: { kind: 'execute', command: 'command' },
  powershell: { kind: 'execute', command: 'command' },
  write_bash: TYPING,
  write_powershell: TYPING,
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
  ...otherTools('read_bash', 'stop_bash', 'list_bash'),
  ...otherTools('task', 'read_agent', 'write_agent', 'list_agents'),
  ...otherTools('skill', 'sql', 'session_store_sql', 'fetch_copilot_cli_documentation'),
}

export const TOOL_DIALECT: ToolDialect = { table: TOOLS, findMcp, readResult }

/** The Claude-like payloads have Claude Code's names for the tools, but Copilot's arguments. */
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

/** Copilot's own name for a tool, from either form of the payload. */
export function ownToolName(name: unknown, input: unknown): unknown {
  const isPatch = name === 'Edit' && typeof input === 'string'
  return isPatch ? 'apply_patch' : (OWN_NAMES.get(name) ?? name)
}

/** An MCP tool is named `server-tool`. None of Copilot's own tools has a hyphen in its name. */
function findMcp({ payload, env }: HostEvent): Tool['mcp'] {
  const name = text(payload.tool_name)
  if (!name?.includes('-')) return undefined
  // Either half may hold hyphens too. A server that is in no settings file is taken to have none.
  const servers = listMcpServers(env, env.COPILOT_PROJECT_DIR ?? text(payload.cwd) ?? '/')
  const matching = servers.filter((server) => name.startsWith(`${server}-`))
  const end = Math.max(name.indexOf('-'), ...matching.map(({ length }) => length))
  return { server: name.slice(0, end), tool: name.slice(end + 1) }
}

function readResult(event: HostEvent, tool: Tool): ToolResult {
  const { status, output } = readClaudeResult(event)
  if (status === 'failed' || tool.kind !== 'execute') return { status, output }
  // Copilot reports every command as a success. Once one has ended, its exit code follows its output.
  const ending = output?.match(EXIT_CODE)
  if (!ending) return { status: 'unknown', output }
  return {
    status: ending[1] === '0' ? 'completed' : 'failed',
    output: text(output?.slice(0, ending.index)),
  }
}

/** A new output, followed by the line that says how the command ended. */
export function withEnding(output: string, original = ''): string {
  return output + (original.match(EXIT_CODE)?.[0] ?? '')
}
