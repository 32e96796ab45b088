import type { TranscriptFormat } from '../../core/host.ts'
import { fields } from '../../core/json.ts'
import { contentText } from '../tools.ts'

const OPENING = '<user_query>'
const CLOSING = '</user_query>'

export const transcript: TranscriptFormat = {
  markers: ['"user"', '"assistant"'],
  read({ role, message }) {
    const content = contentText(fields(message).content)
    if (role === 'assistant') return { reply: content }
    return role === 'user' && content ? { prompt: typedPart(content) } : undefined
  },
}

/** What the user typed is tagged, to set it apart from what Cursor attached. */
function typedPart(content: string): string {
  const start = content.indexOf(OPENING)
  const end = content.lastIndexOf(CLOSING)
  return start >= 0 && end > start ? content.slice(start + OPENING.length, end).trim() : content
}
