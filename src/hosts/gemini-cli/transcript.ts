import { join } from 'node:path'
import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { readText } from '../../system/files.ts'
import { contentText, editedPaths } from '../tools.ts'
import { withoutHookContext } from './protocol.ts'
import { TOOLS } from './tools.ts'

export const transcript: TranscriptFormat = {
  archive: {
    folders: ['tmp'],
    pattern: /^[^/]+\/chats\/session-[^/]+\.jsonl$/,
    cwdOf: (path) => text(readText(join(path, '../../.project_root'))?.trim()),
  },
  markers: ['"user"', '"gemini"', '"projectHash"'],
  read(row) {
    if (row.type === 'gemini') return replyRow(row)
    if (row.projectHash) {
      return { session: text(row.sessionId), isSubagent: row.kind === 'subagent' }
    }
    // Tool results are user rows without text, and the first user row is Gemini's own.
    const prompt = row.type === 'user' && contentText(row.content)
    if (!prompt || prompt.startsWith('<session_context>')) return undefined
    return { prompt: withoutHookContext(prompt) }
  },
}

/** A message is written again, under the same id, each time the status of one of its calls changes. */
function replyRow({ id, content, model, timestamp, toolCalls }: Fields): TranscriptRow {
  const calls = list(toolCalls).map(fields)
  const completed = calls.filter(({ status }) => status === 'success')
  return {
    reply: contentText(content),
    part: text(id),
    model: text(model),
    at: text(timestamp),
    isMidTurn: calls.length > 0,
    edits: completed.map(({ name, args }) => ({ paths: editedPaths(TOOLS, name, args) })),
  }
}
