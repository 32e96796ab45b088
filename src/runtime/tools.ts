import type { Config } from '../config/index.ts'
import { enabledBuiltins } from '../plugins/index.ts'
import type { BuiltinTool } from '../plugins/tool.ts'

export interface Offer {
  plugin: string
  tool: BuiltinTool
}

/** Loads the MCP tools of every built-in plugin, also of one that is switched off. */
export async function offeredTools(config: Config): Promise<Offer[]> {
  const offers = enabledBuiltins(config).map(async ({ name: plugin, tools }) =>
    ((await tools?.(config)) ?? []).map((tool) => ({ plugin, tool })),
  )
  return (await Promise.all(offers)).flat()
}
