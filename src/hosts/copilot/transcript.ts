import { withoutLabelled } from '../../core/context.ts'
import type { TranscriptFormat } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'

export const transcript: TranscriptFormat = {
  markers: ['"user.message"', '"assistant.message"'],
  read({ type, data, agentId }) {
    if (agentId) return undefined
    const { content, model } = fields(data)
    if (type === 'assistant.message') return { reply: text(content), model: text(model) }
    if (type !== 'user.message') return undefined
    // Belay's continuation is saved as a prompt, though it begins no turn.
    return { prompt: text(withoutLabelled(text(content) ?? '').trim()) }
  },
}
