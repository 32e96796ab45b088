import type * as v from 'valibot'
import type { EventBase } from '../core/events.ts'
import type { BuiltinContext } from './builtin.ts'

/** Who makes a call, as its pre-tool event told. The model has no say in it. */
export interface Caller extends EventBase {
  transcript?: string
}

/** `state` is the plugin's own, for the calling session. */
export interface ToolContext extends BuiltinContext {
  /** The caller's project, or else that of the server's folder. */
  project: string
  /** Absent for a call that no hook saw, and for one that is replayed. */
  caller: Caller | undefined
}

type Input = v.ObjectSchema<v.ObjectEntries, undefined>

/** A tool of Belay's MCP server. */
export interface BuiltinTool<Schema extends Input = Input> {
  name: string
  description: string
  input: Schema
  readOnly?: boolean
  /** Refuses a call without a `caller`. */
  needsCaller?: boolean
  /** Returns the text for the model. What it throws reaches the model as an error result. */
  run(input: v.InferOutput<Schema>, context: ToolContext): string | Promise<string>
}

export function defineTool<Schema extends Input>(tool: BuiltinTool<Schema>): BuiltinTool<Schema> {
  return tool
}
