import { randomUUID } from 'node:crypto'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { toJsonSchema } from '@valibot/to-json-schema'
import { version } from '../../package.json'
import { loadConfig } from '../config/index.ts'
import { MCP_SERVER } from '../core/host.ts'
import type { BuiltinTool } from '../plugins/tool.ts'
import { offeredTools } from '../runtime/tools.ts'
import { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { announceMcp } from '../system/presence.ts'
import type { Place } from '../system/project.ts'
import { answerCall } from './answer-call.ts'

/** Only stdin keeps the process alive, so it ends with its client, once every call is answered. */
export async function serve(home: Home, place: Place): Promise<void> {
  const site = { home, place, store: new Store(home.root), session: randomUUID() }
  const server = new Server({ name: MCP_SERVER, version }, { capabilities: { tools: {} } })

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const offers = await offeredTools(loadConfig(home, place.worktree).value)
    return { tools: offers.map(({ tool }) => describe(tool)) }
  })
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { name, arguments: input = {}, _meta: meta = {} } = params
    const { text, isError } = await answerCall(site, { name, input, meta })
    return { content: [{ type: 'text', text }], isError }
  })

  announceMcp(home, place.project)
  // Each answer that waits for a slow reader adds a listener.
  process.stdout.setMaxListeners(0)
  await server.connect(new StdioServerTransport())
}

/** The schema leaves other keys open, because a host may check the stamped arguments against it. */
function describe({ name, description, input, readOnly = false }: BuiltinTool): Tool {
  const { properties, required } = toJsonSchema(input, { typeMode: 'input', errorMode: 'ignore' })
  return {
    name,
    description,
    inputSchema: { type: 'object', properties: properties as Record<string, object>, required },
    annotations: { readOnlyHint: readOnly, openWorldHint: false },
  }
}
