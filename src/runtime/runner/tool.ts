import * as v from 'valibot'
import { UserError } from '../../core/errors.ts'
import type { HookContext } from '../../core/hook-context.ts'
import type { Plugin } from '../../core/plugin.ts'
import type { ToolTask } from './task.ts'

/** Checks the arguments and calls the tool. Keys outside its schema, such as the stamp, are dropped. */
export async function callTool(
  plugin: Plugin,
  { name, input, caller }: ToolTask,
  context: HookContext,
): Promise<string> {
  const tool = plugin.tools?.[name]
  if (!tool) throw new UserError(`${plugin.name} has no tool named ${JSON.stringify(name)}.`)
  const parsed = v.safeParse(v.object(tool.input ?? {}), input, { abortEarly: true })
  if (!parsed.success) {
    const [issue] = parsed.issues
    const fault = issue.input === undefined ? 'is required' : `is not valid. ${issue.message}`
    throw new UserError(`The argument "${v.getDotPath(issue)}" of ${name} ${fault}.`)
  }
  const text: unknown = await tool.run(parsed.output, { ...context, caller })
  if (typeof text !== 'string') throw new Error(`${name} must return a string.`)
  return text
}
