import type { TranscriptFormat } from '../../core/host.ts'
import { text } from '../../core/json.ts'
import { textOf } from '../tools.ts'
import { typed } from './decode.ts'

export const transcript: TranscriptFormat = {
  markers: ['"user"', '"gemini"'],
  read({ type, content, model }) {
    if (type === 'gemini') return { reply: textOf(content), model: text(model) }
    // Tool results are user rows without text, and the first user row is Gemini's own.
    const prompt = type === 'user' && textOf(content)
    return prompt && !prompt.startsWith('<session_context>') ? { prompt: typed(prompt) } : undefined
  },
}
