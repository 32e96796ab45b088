import type { TranscriptFormat } from '../../core/host.ts'
import { fields, text } from '../../core/json.ts'
import { textOf } from '../tools.ts'

/** Reads completed items, since the rollout's plain user rows hold the harness's own text too. */
export const transcript: TranscriptFormat = {
  markers: ['"UserMessage"', '"AgentMessage"', '"task_started"', '"session_meta"'],
  read(row) {
    const payload = fields(row.payload)
    if (row.type === 'session_meta') return { attended: payload.originator === 'codex-tui' }
    if (payload.type === 'task_started') {
      const trigger = fields(payload.turn_attribution).turn_trigger
      return trigger ? { attended: trigger === 'user' } : undefined
    }
    const item = fields(payload.item)
    const turn = text(payload.turn_id)
    if (item.type === 'UserMessage') return { prompt: textOf(item.content), turn }
    return item.type === 'AgentMessage' ? { reply: textOf(item.content) } : undefined
  },
}
