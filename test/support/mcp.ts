import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { onTestFinished } from 'vitest'

/** The SDK's client, connected to the sandbox's MCP server until the test ends. */
export async function connect(box, options) {
  const connection = await openConnection(box, options)
  onTestFinished(() => connection.client.close())
  return connection
}

/** The same, for use outside a test. The caller closes `client`. */
export async function openConnection(box, { cwd = box.project, env, argv } = {}) {
  const [command, ...args] = argv ?? [process.execPath, box.cli, 'mcp']
  const transport = new StdioClientTransport({ command, args, cwd, env: { ...box.env, ...env } })
  const client = new Client({ name: 'test', version: '1.0.0' })
  await client.connect(transport)

  async function call(name, input, _meta) {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta })
    return { text: content[0].text, isError }
  }

  /** Returns the id. */
  async function save(text, more, meta) {
    const result = await call('save_memory', { text, ...more }, meta)
    if (result.isError) throw new Error(result.text)
    return result.text.match(/aved as \[(\w+)/)[1]
  }

  return { client, call, save, pid: transport.pid }
}

export async function listed(box, cwd) {
  const { stdout } = await box.belay(['memory', 'list', '--json', '--limit', '1000'], { cwd })
  return JSON.parse(stdout)
}
