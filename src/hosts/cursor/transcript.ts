import type { TranscriptFormat } from '../../core/host.ts'
import { fields } from '../../core/json.ts'
import { textOf } from '../tools.ts'

const OPENING = '<user_query>'
const CLOSING = '</user_query>'

export const transcript: TranscriptFormat = {
  markers: ['"user"', '"assistant"'],
  read({ role, message }) {
    const words = textOf(fields(message).content)
    if (role === 'assistant') return { reply: words }
    return role === 'user' && words ? { prompt: typedPart(words) } : undefined
  },
}

/** What the user typed is tagged, to set it apart from what Cursor attached. */
function typedPart(words: string): string {
  const start = words.indexOf(OPENING)
  const end = words.lastIndexOf(CLOSING)
  return start >= 0 && end > start ? words.slice(start + OPENING.length, end).trim() : words
}
