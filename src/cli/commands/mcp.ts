import { currentHome } from '../../system/home.ts'
import { command, currentPlace } from '../../terminal/command.ts'

export const mcp = command(
  'mcp',
  "Serve Belay's tools to an MCP client over stdin and stdout",
  'mcp',
).action(async () => {
  const { serve } = await import('../../mcp/serve-mcp.ts')
  await serve(currentHome(), currentPlace())
})
