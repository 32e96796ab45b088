// Cline's own tools return an item for each command, file or query. Others return one value.
import { fields, text } from '../../core/json.ts'
import { contentText } from '../tools.ts'
import type { ToolResult } from './client/api.ts'

export function outputText({ output }: ToolResult): string {
  return [output].flat().map(itemText).filter(Boolean).join('\n')
}

/** A call that could read some of its files has not failed. */
export function hasFailed({ output, isError }: ToolResult): boolean {
  const items = [output].flat().map(fields)
  const failures = items.filter((item) => item.success === false || item.isError)
  return isError === true || (failures.length > 0 && failures.length === items.length)
}

function itemText(item: unknown): string | undefined {
  const { result, content, error, text: answer } = fields(item)
  return text(item) ?? contentText(result ?? content) ?? text(error) ?? text(answer)
}
