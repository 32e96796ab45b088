import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { contentText, editedPaths } from '../tools.ts'
import { TOOLS } from './tools.ts'

/** It also serves the end of a turn, whose payload lacks the prompt and the model. */
export const transcript: TranscriptFormat = {
  archive: { folders: ['projects'], pattern: /^[^/]+\/chats\/[^/]+\.jsonl$/ },
  markers: ['"user"', '"assistant"', '"rewind"'],
  read(row) {
    const said = readMessage(row)
    if (!said) return undefined
    return {
      ...said,
      id: text(row.uuid),
      parent: row.parentUuid === null ? 'root' : text(row.parentUuid),
      session: text(row.sessionId),
      cwd: text(row.cwd),
      branch: text(row.gitBranch),
      at: text(row.timestamp),
    }
  },
}

function readMessage(row: Fields): TranscriptRow | undefined {
  const parts = list(fields(row.message).parts).map(fields)
  switch (row.type) {
    case 'user':
      return userRow(row, parts)
    case 'assistant':
      return { ...replyRow(parts), model: text(row.model) }
    case 'tool_result': {
      const { status, callId } = fields(row.toolCallResult)
      return { failedCalls: status === 'success' ? [] : [text(callId) ?? ''] }
    }
    default:
      // Its parent is the last row that was kept.
      return row.subtype === 'rewind' ? {} : undefined
  }
}

function userRow({ provenance, subtype, systemPayload }: Fields, parts: Fields[]): TranscriptRow {
  if (subtype === 'mid_turn_user_message') {
    return { steering: text(fields(systemPayload).displayText) }
  }
  // What hooks add to a prompt comes in parts of its own.
  const prompt = contentText(parts.filter((part) => !text(part.text)?.startsWith('<qwen:')))
  const isTyped = provenance === 'real_user' && !subtype
  return { prompt, origin: isTyped ? undefined : 'automated' }
}

function replyRow(parts: Fields[]): TranscriptRow {
  const calls = parts.filter((part) => part.functionCall).map((part) => fields(part.functionCall))
  return {
    reply: contentText(parts.filter((part) => !part.thought)),
    isMidTurn: calls.length > 0,
    isFinal: calls.length === 0,
    edits: calls.map(({ id, name, args }) => ({
      call: text(id),
      paths: editedPaths(TOOLS, name, args),
    })),
  }
}
