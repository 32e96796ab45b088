import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'
import { readText } from '../../system/files.ts'
import { readJsonSettings } from '../settings.ts'
import { contentText, editedPaths } from '../tools.ts'
import { withoutHookContext } from './protocol.ts'
import { TOOLS } from './tools.ts'

const MESSAGE_TYPES = ['user', 'gemini', 'info', 'warning', 'error']

export const transcript: TranscriptFormat = {
  archive: {
    folders: ['tmp'],
    pattern: /^[^/]+\/chats\/session-[^/]+$/,
    cwdOf,
    rowsOfDocument: ({ messages, ...header }) => [header, ...list(messages).map(fields)],
    // Resuming a `.json` session copies it to a `.jsonl` beside it.
    isSuperseded: (path) => existsSync(`${path}l`),
  },
  markers: [...MESSAGE_TYPES, 'projectHash', '$rewindTo'].map((name) => `"${name}"`),
  read(row) {
    if (row.$rewindTo) return { rewindTo: text(row.$rewindTo) }
    if (row.projectHash) {
      return { session: text(row.sessionId), isSubagent: row.kind === 'subagent' }
    }
    const id = text(row.id)
    if (row.type === 'gemini') return { id, ...replyRow(row) }
    // Tool results are user rows without text, and the first user row is Gemini's own.
    const prompt = row.type === 'user' && contentText(row.content)
    if (!prompt || prompt.startsWith('<session_context>')) return { id }
    return { id, prompt: withoutHookContext(prompt) }
  },
}

/** Older versions wrote no `.project_root`, and named a project's folder by the hash of its path. */
function cwdOf(path: string): string | undefined {
  const folder = join(path, '../..')
  const root = text(readText(join(folder, '.project_root'))?.trim())
  if (root) return root
  const { projects } = readJsonSettings(join(folder, '../../projects.json'))
  return Object.keys(fields(projects)).find(
    (project) => createHash('sha256').update(project).digest('hex') === basename(folder),
  )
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
