import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { contentText, editedPaths, findBlocks } from '../tools.ts'
import { TOOLS } from './tools.ts'

/** The rows form a tree. The session is the branch that leads to the last one. */
export const transcript: TranscriptFormat = {
  archive: { folders: ['sessions'], pattern: /^[^/]+\/[^/]+\.jsonl$/ },
  markers: ['"type"'],
  read({ type, id, parentId, timestamp, cwd, message }) {
    if (type === 'session') return { session: text(id), cwd: text(cwd) }
    return {
      ...messageRow(fields(message)),
      id: text(id),
      parent: parentId === null ? 'root' : text(parentId),
      at: text(timestamp),
    }
  },
}

function messageRow({ role, content, stopReason, isError, toolCallId }: Fields): TranscriptRow {
  if (role === 'user') return { prompt: contentText(content) }
  if (role === 'toolResult') return { failedCalls: isError ? [text(toolCallId) ?? ''] : [] }
  if (role !== 'assistant') return {}
  if (stopReason === 'aborted') return { ending: 'abandoned' }
  const calls = findBlocks(content, 'toolCall')
  const isMidTurn = calls.length > 0 || stopReason === 'error'
  return {
    reply: contentText(content),
    isMidTurn,
    isFinal: !isMidTurn,
    edits: calls.map((call) => ({
      call: text(call.id),
      paths: editedPaths(TOOLS, call.name, call.arguments),
    })),
  }
}
