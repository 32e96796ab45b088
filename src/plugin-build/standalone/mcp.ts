// A built plugin's MCP server.
import { randomUUID } from 'node:crypto'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { loadConfig } from '../../config/index.ts'
import type { Fields } from '../../core/json.ts'
import type { Plugin } from '../../core/plugin.ts'
import { TIMEOUT_SECONDS } from '../../runtime/mcp-tools.ts'
import { normalizeEnvironment } from '../../runtime/request.ts'
import { performInTime } from '../../runtime/runner/call.ts'
import { describeTools } from '../../runtime/runner/describe-tools.ts'
import type { TaskResult, ToolTask } from '../../runtime/runner/task.ts'
import { tidyReport } from '../../store/log.ts'
import { currentHome } from '../../system/home.ts'
import { placeOf } from '../../system/project.ts'
import { foldersOf, projectIdAt, standaloneRunner } from './backend.ts'
import { takeCaller } from './callers.ts'

export async function serve(load: () => Plugin, version: string): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout)
  // What the plugin prints must not spoil the protocol.
  Object.defineProperty(process, 'stdout', { get: () => process.stderr })
  const plugin = load()
  const session = randomUUID()
  const server = new Server({ name: plugin.name, version }, { capabilities: { tools: {} } })

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: describeTools(plugin) }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const result = await call(plugin, session, params.name, params.arguments ?? {})
    for (const warning of result.warnings ?? []) console.error(tidyReport(warning))
    const text = result.error === undefined ? String(result.value) : tidyReport(result.error)
    return { content: [{ type: 'text', text }], isError: result.error !== undefined }
  })
  await server.connect(transport)
}

function call(plugin: Plugin, session: string, name: string, input: Fields): Promise<TaskResult> {
  const home = currentHome()
  const caller = takeCaller(foldersOf(home, plugin.name).own, name, input)
  const cwd = process.cwd()
  const place = placeOf(cwd)
  const unknown = { ...place, cwd, host: plugin.name, session, attended: false }
  const event = { projectId: projectIdAt(place), ...(caller ?? unknown), id: randomUUID() }
  const config = loadConfig(home, event.worktree).value
  const env = normalizeEnvironment(process.env)
  const invocation = { event, config, env, off: [], effects: [], dryRun: false }
  const task: ToolTask = { ...invocation, type: 'tool', name, input, caller }
  const perform = () => standaloneRunner(home, true).perform(plugin, task)
  return performInTime({ perform }, TIMEOUT_SECONDS)
}
