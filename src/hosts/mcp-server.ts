import { MCP_SERVER } from '../core/host.ts'
import type { Json } from '../core/json.ts'
import type { Wire } from '../core/wiring.ts'

/** Registers Belay's MCP server in a JSON file that lists servers by name under `key`. */
export function mcpServer(file: string, value: Json, key = 'mcpServers'): Wire {
  return { kind: 'json-property', file, path: [key, MCP_SERVER], value }
}
