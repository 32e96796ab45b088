import { toJsonSchema } from '@valibot/to-json-schema'
import * as v from 'valibot'
import type { ToolDescription } from '../../core/manifest.ts'
import type { McpTool, Plugin } from '../../core/plugin.ts'

/** The schemas leave other keys open, because a host may check the stamped arguments against them. */
export function describeTools({ tools = {} }: Plugin): ToolDescription[] {
  return Object.entries(tools).map(([name, tool]) => {
    const { description, input = {} } = tool
    const schema = toJsonSchema(v.object(input), { typeMode: 'input', errorMode: 'ignore' })
    const properties = schema.properties as Record<string, object>
    return {
      name,
      description,
      inputSchema: { type: 'object', properties, required: schema.required },
      annotations: annotate(tool),
    }
  })
}

/** What a tool does not say of itself is taken at its most dangerous, as MCP takes it. */
function annotate(tool: McpTool): ToolDescription['annotations'] {
  const {
    readOnly = false,
    destructive = !readOnly,
    idempotent = readOnly,
    openWorld = true,
  } = tool
  return {
    readOnlyHint: readOnly,
    destructiveHint: destructive,
    idempotentHint: idempotent,
    openWorldHint: openWorld,
  }
}
