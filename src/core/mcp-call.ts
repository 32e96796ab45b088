import type { Tool } from './events.ts'

/**
 * Whether a call may go to the MCP server that the user knows by this name. Hosts change a name's
 * case and punctuation, and add to it. Where a host names no server, any server may be meant.
 *
 * @example
 * const opensIssue = isCallTo(tool, 'github') && tool.mcp?.tool === 'create_issue'
 */
export function isCallTo({ mcp }: Tool, server: string): boolean {
  if (!mcp) return false
  return mcp.server === 'unknown' || wordsOf(mcp.server).includes(wordsOf(server))
}

/** What the record calls a tool. An MCP tool is `server/tool` on every host. */
export function nameOfTool({ name, mcp }: Tool): string {
  return mcp ? `${mcp.server}/${mcp.tool}` : name
}

function wordsOf(name: string): string {
  return `_${name.toLowerCase().replace(/[\W_]+/g, '_')}_`
}
