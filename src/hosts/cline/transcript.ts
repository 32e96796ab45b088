import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { readJsonSettings } from '../settings.ts'
import { contentText, editedPaths, findBlocks } from '../tools.ts'
import { dataDirectory } from './folders.ts'
import { promptIn } from './prompt.ts'
import { hasFailed } from './results.ts'
import { TOOLS } from './tools.ts'

export const transcript: TranscriptFormat = {
  archive: {
    root: dataDirectory,
    folders: ['sessions'],
    // A subagent's file is in the same folder, under a name of its own.
    pattern: /^([^/]+)\/\1\.messages\.\w+$/,
    cwdOf: (path) => text(readJsonSettings(path.replace(/\.messages\.\w+$/, '.json')).cwd),
    rowsOfDocument: ({ sessionId, messages }) => [
      { sessionId },
      ...withoutUnanswered(list(messages).map(fields)),
    ],
  },
  markers: ['"role"', '"sessionId"'],
  read(row) {
    if (row.role === 'assistant') return replyRow(row)
    return row.role === 'user' ? userRow(row) : { session: text(row.sessionId) }
  },
}

/** Cline keeps a prompt that a hook has blocked. It is known only by the model never answering it. */
function withoutUnanswered(messages: Fields[]): Fields[] {
  const isReply = ({ role }: Fields): boolean => role === 'assistant'
  const said = messages.filter((message) => isReply(message) || promptIn(message))
  const unanswered = new Set(
    said.filter((message, index) => !isReply(message) && !isReply(said[index + 1] ?? {})),
  )
  return messages.filter((message) => !unanswered.has(message))
}

function userRow(row: Fields): TranscriptRow {
  const prompt = promptIn(row)
  if (!prompt) return { failedCalls: failedCalls(row) }
  if (prompt.isContinuation) return { ending: 'finished' }
  return { prompt: prompt.text, origin: prompt.isTyped ? 'human' : 'automated' }
}

function failedCalls({ content }: Fields): string[] {
  return findBlocks(content, 'tool_result')
    .filter((result) => hasFailed({ output: parse(result.content), isError: !!result.is_error }))
    .flatMap((result) => text(result.tool_use_id) ?? [])
}

/** An edit's result is kept as JSON inside a string. */
function parse(content: unknown): unknown {
  try {
    return JSON.parse(text(content) ?? '')
  } catch {
    return content
  }
}

function replyRow({ content, ts }: Fields): TranscriptRow {
  const calls = findBlocks(content, 'tool_use')
  // A headless run ends with this call, unless it was started with `--act`.
  const submission = calls.find(({ name }) => name === 'submit_and_exit')
  return {
    reply: text(fields(submission?.input).summary) ?? contentText(content),
    at: typeof ts === 'number' ? text(new Date(ts).toJSON()) : undefined,
    isMidTurn: calls.length > 0 && !submission,
    edits: calls.map(({ id, name, input }) => ({
      call: text(id),
      paths: editedPaths(TOOLS, name, input),
    })),
  }
}
