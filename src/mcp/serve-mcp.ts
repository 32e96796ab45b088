import { randomUUID } from 'node:crypto'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { version } from '../../package.json'
import { MCP_SERVER } from '../core/host.ts'
import { Runtime } from '../runtime/runtime.ts'
import type { Home } from '../system/home.ts'
import { announceMcp } from '../system/presence.ts'
import type { Place } from '../system/project.ts'
import { answerCall, describeTools } from './answer-call.ts'

/** Only stdin keeps the process alive, so it ends with its client, once every call is answered. */
export async function serve(home: Home, place: Place): Promise<void> {
  const runtime = new Runtime(home)
  const lacksProject = Boolean(process.env.BELAY_NO_PROJECT)
  const own = { runtime, place, lacksProject, session: randomUUID() }
  const server = new Server({ name: MCP_SERVER, version }, { capabilities: { tools: {} } })
  let inFlight = 0

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: await describeTools(own),
  }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { name, arguments: input = {}, _meta: meta = {} } = params
    inFlight++
    const { text, isError } = await answerCall(own, { name, input, meta })
    // A hook process would keep this one alive, and hold memory for the whole session.
    if (--inFlight === 0) runtime.pool.close()
    return { content: [{ type: 'text', text }], isError }
  })

  announceMcp(home, lacksProject ? undefined : place.project)
  // Each answer that waits for a slow reader adds a listener.
  process.stdout.setMaxListeners(0)
  await server.connect(new StdioServerTransport())
}
