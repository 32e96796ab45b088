import { toJsonSchema } from '@valibot/to-json-schema'
import * as v from 'valibot'
import type { ToolDescription } from '../../core/manifest.ts'
import type { Plugin } from '../../core/plugin.ts'

/** The schemas leave other keys open, because a host may check the stamped arguments against them. */
export function describeTools({ tools = {} }: Plugin): ToolDescription[] {
  return Object.entries(tools).map(([name, { description, input = {}, readOnly = false }]) => {
    const schema = toJsonSchema(v.object(input), { typeMode: 'input', errorMode: 'ignore' })
    const properties = schema.properties as Record<string, object>
    return {
      name,
      description,
      inputSchema: { type: 'object', properties, required: schema.required },
      annotations: { readOnlyHint: readOnly, openWorldHint: false },
    }
  })
}
