import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import type { Fields } from '../src/core/json.ts'
import type { Sandbox } from '../test/support/sandbox.ts'

/** Starts the sandbox's MCP server. The caller closes the client. */
export async function connect(box: Sandbox): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1.0.0' })
  const server = { command: process.execPath, args: [box.cli, 'mcp'], cwd: box.project }
  await client.connect(new StdioClientTransport({ ...server, env: box.env }))
  return client
}

/** Throws if the tool fails, since a failure would be timed as a quick success. */
export async function callTool(
  client: Client,
  name: string,
  input: Fields,
  _meta?: Fields,
): Promise<void> {
  const result = await client.callTool({ name, arguments: input, _meta })
  if (result.isError) throw new Error(`${name}: ${JSON.stringify(result.content)}`)
}
