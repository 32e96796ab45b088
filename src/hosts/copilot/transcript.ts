import { withoutLabelled } from '../../core/context.ts'
import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { editedPaths } from '../tools.ts'
import { TOOLS } from './tools.ts'

export const transcript: TranscriptFormat = {
  archive: { folders: ['session-state'], pattern: /^[^/]+(\/events)?\.jsonl$/ },
  markers: ['"user.message"', '"assistant.message"', '"session.start"', '"success":false'],
  read({ type, data, agentId, timestamp }) {
    if (agentId || fields(data).parentToolCallId) return undefined
    const row = eventRow(type, fields(data))
    return row && { ...row, at: text(timestamp) }
  },
}

function eventRow(type: unknown, data: Fields): TranscriptRow | undefined {
  switch (type) {
    case 'session.start': {
      const { cwd, branch } = fields(data.context)
      return { session: text(data.sessionId), cwd: text(cwd), branch: text(branch) }
    }
    case 'user.message': {
      // Belay's continuation is saved as a prompt, though it begins no turn.
      const prompt = text(withoutLabelled(text(data.content) ?? '').trim())
      const isTyped = prompt && !prompt.startsWith('<system_notification>')
      return { prompt, ending: isTyped ? undefined : 'finished' }
    }
    case 'assistant.message':
      return assistantRow(data)
    case 'tool.execution_complete':
      return data.success === false ? { failedCalls: [text(data.toolCallId) ?? ''] } : undefined
    default:
      return undefined
  }
}

function assistantRow({ content, model, toolRequests }: Fields): TranscriptRow {
  const calls = list(toolRequests).map(fields)
  return {
    reply: text(content),
    model: text(model),
    isMidTurn: calls.length > 0,
    edits: calls.map((call) => ({
      call: text(call.toolCallId),
      paths: editedPaths(TOOLS, call.name, call.arguments),
    })),
  }
}
