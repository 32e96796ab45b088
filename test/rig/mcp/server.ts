import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { parseArgs } from 'node:util'
import { type Fields, fields } from '../../../src/core/json.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    echo: { type: 'string', multiple: true, default: [] },
    fail: { type: 'string', multiple: true, default: [] },
  },
})
const [log] = positionals
if (!log) throw new Error('Usage: server.ts [--echo=TOOL]... [--fail=TOOL]... LOG')

const tools = [...values.echo, ...values.fail].map((name) => ({
  name,
  description: 'A test tool that takes any arguments.',
  inputSchema: { type: 'object', properties: {}, additionalProperties: true },
}))

const methods: Record<string, (params: Fields) => Fields> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'fixture', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': (params) => {
    appendFileSync(log, `${JSON.stringify(params)}\n`)
    const isError = values.fail.includes(String(params.name))
    const text = `${isError ? 'failed' : 'echoed'} ${JSON.stringify(params.arguments)}`
    return { isError, content: [{ type: 'text', text }] }
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = fields(JSON.parse(line))
  if (id === undefined) continue
  const result = methods[String(method)]?.(fields(params))
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
