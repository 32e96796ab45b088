import type { TranscriptFormat } from '../../core/host.ts'
import { fields, list, text } from '../../core/json.ts'
import { contentText } from '../tools.ts'

/** The payload at a turn's end lacks its prompt and its model. */
export const transcript: TranscriptFormat = {
  markers: ['"real_user"', '"assistant_output"'],
  read(row) {
    const parts = list(fields(row.message).parts)
    if (row.provenance === 'assistant_output') {
      const said = parts.filter((part) => !fields(part).thought)
      return { reply: contentText(said), model: text(row.model) }
    }
    if (row.provenance !== 'real_user') return undefined
    // What hooks add to a prompt comes in parts of its own.
    const typed = parts.filter((part) => !text(fields(part).text)?.startsWith('<qwen:'))
    return { prompt: contentText(typed) }
  },
}
