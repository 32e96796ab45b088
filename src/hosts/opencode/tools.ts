import { resolve } from 'node:path'
import type { EventData, Tool } from '../../core/events.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { describeTool, type ToolTable, textOf } from '../tools.ts'

const TOOLS: ToolTable = {
  bash: { kind: 'execute', command: 'command' },
  read: { kind: 'read', paths: 'filePath' },
  write: { kind: 'edit', paths: 'filePath' },
  edit: { kind: 'edit', paths: 'filePath' },
  apply_patch: { kind: 'edit', patch: 'patchText' },
  grep: { kind: 'search', paths: 'path' },
  glob: { kind: 'search', paths: 'path' },
  webfetch: { kind: 'fetch' },
  websearch: { kind: 'fetch' },
  todowrite: { kind: 'think' },
  plan_enter: { kind: 'switch_mode' },
  plan_exit: { kind: 'switch_mode' },
}

/** The arguments are in the output before a call, and in the input after it. */
function argumentsOf({ input, output }: Fields): unknown {
  return fields(input).args ?? fields(output).args
}

/** The folder that a shell call names for itself, or else the session's. */
export function workingFolder(payload: Fields, directory: string | undefined): string | undefined {
  const isShell = fields(payload.input).tool === 'bash'
  const workdir = isShell && text(fields(argumentsOf(payload)).workdir)
  return workdir ? resolve(directory ?? '/', workdir) : directory
}

export function toolOf(payload: Fields): Tool {
  const { tool, callID } = fields(payload.input)
  const { directory, mcpServers } = fields(payload.belay)
  return describeTool(TOOLS, {
    name: tool,
    input: argumentsOf(payload),
    cwd: text(directory),
    id: text(callID),
    mcp: mcpOf(text(tool) ?? '', list(mcpServers)),
  })
}

/** An MCP tool is named `server_tool`, and either half may hold underscores of its own. */
function mcpOf(name: string, servers: readonly unknown[]): Tool['mcp'] {
  if (Object.hasOwn(TOOLS, name)) return undefined
  const [server] = servers
    .flatMap((each) => text(each) ?? [])
    .filter((each) => name.startsWith(`${each.replace(/[^\w-]/g, '_')}_`))
    .sort((one, other) => other.length - one.length)
  return server ? { server, tool: name.slice(server.length + 1) } : undefined
}

export function postTool(payload: Fields): EventData {
  const tool = toolOf(payload)
  const { output, content, isError, metadata } = fields(payload.output)
  const exitedBadly = tool.kind === 'execute' && fields(metadata).exit !== 0
  const status = exitedBadly || isError || fields(payload.belay).failed ? 'failed' : 'completed'
  return { name: 'post-tool', tool, status, output: text(output) ?? textOf(content) }
}
