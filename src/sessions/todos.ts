import type { Tool } from '../core/events.ts'
import { fields, list, text } from '../core/json.ts'
import { oneLine } from '../core/text.ts'

const FINISHED: readonly unknown[] = ['completed', 'cancelled']

/** The to-do list that a call sets, as a Markdown checklist. Hosts' lists differ only in their keys. */
export function readTodos({ kind, input }: Tool): string | undefined {
  if (kind !== 'think') return undefined
  const { todos, plan } = fields(input)
  if (typeof todos === 'string') return todos
  const lines = list(todos ?? plan).map((item) => {
    const { content, step, description, status } = fields(item)
    const mark = FINISHED.includes(status) ? 'x' : ' '
    return `- [${mark}] ${oneLine(text(content ?? step ?? description) ?? '')}`
  })
  return lines.join('\n') || undefined
}
