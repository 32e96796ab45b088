import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { textOf } from '../tools.ts'
import { originOfPrompt } from './decode.ts'

export const transcript: TranscriptFormat = {
  markers: ['"user"', '"assistant"'],
  read(row) {
    if (row.isSidechain || row.isMeta || row.isCompactSummary) return undefined
    const { content, model } = fields(row.message)
    if (row.type === 'assistant') return { reply: textOf(content), model: text(model) }
    return row.type === 'user' ? promptRow(row, textOf(content)) : undefined
  },
}

/** Tool results are user rows too, but hold no text block. */
function promptRow(row: Fields, prompt: string | undefined): TranscriptRow | undefined {
  if (!prompt || row.toolUseResult !== undefined) return undefined
  // Only a kind known to be automated counts as such, so a new one cannot lose a person's turns.
  const isNotification = fields(row.origin).kind === 'task-notification'
  const origin = isNotification ? 'automated' : originOfPrompt(prompt)
  return { prompt, origin, turn: text(row.promptId) }
}
