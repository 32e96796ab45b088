import type { Tool } from '../../core/events.ts'
import { isCallTo } from '../../core/mcp-call.ts'
import { starWildcard } from '../../shell/wildcard.ts'

export function mcpPattern(text: string): (tool: Tool) => boolean {
  const [, server, name] = text.match(/^(.+)\.([^.]+)$/) ?? []
  if (!server || !name) throw new Error('its mcp must be SERVER.TOOL, such as "github.delete_*"')
  const isServer = starWildcard(normalize(server))
  const isName = starWildcard(normalize(name))
  return (tool) => {
    if (!tool.mcp || !isName(normalize(tool.mcp.tool))) return false
    return isServer(normalize(tool.mcp.server)) || isCallTo(tool, server)
  }
}

/** Hosts change a name's case and punctuation. */
function normalize(name: string): string {
  return name.toLowerCase().replace(/[^\w*]/g, '_')
}
