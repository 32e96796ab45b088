import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { withoutLabelled } from '../../core/context.ts'
import type { Machine, Query, SessionDatabase, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { editedPaths } from '../tools.ts'
import { typedText, withoutRunQuotes } from './prompt.ts'
import { TOOLS } from './tools.ts'

const SESSIONS = `
  SELECT id, directory AS cwd, time_updated AS modified,
    (SELECT total(octet_length(data)) FROM part WHERE session_id = session.id) AS bytes
  FROM session WHERE parent_id IS NULL`
const REVERT = "SELECT revert ->> 'messageID' AS message FROM session WHERE id = ?"
const MESSAGES = `
  SELECT id, time_updated AS at, data FROM message WHERE session_id = ? ORDER BY time_created, id`
const PARTS = 'SELECT data FROM part WHERE message_id = ? ORDER BY id'

/** Also serves a fork of OpenCode, which names its files and variables after its program. */
export function sessionDatabaseFor(program: string): SessionDatabase {
  return { files: (machine) => files(program, machine), sessions: (query) => query(SESSIONS), rows }
}

function files(program: string, { home, env }: Machine): string[] {
  const folder = join(env.XDG_DATA_HOME || join(home, '.local', 'share'), program)
  const chosen = env[`${program.toUpperCase()}_DB`]
  if (chosen) return [resolve(folder, chosen)].filter(existsSync)
  const names = existsSync(folder) ? readdirSync(folder) : []
  // Each release channel has a database of its own.
  const databases = names.filter((name) => name.startsWith(program) && name.endsWith('.db'))
  // Older versions kept a folder of JSON files. It is given so that it is reported as unread.
  const found = databases.length > 0 ? databases : ['storage/session']
  return found.map((name) => join(folder, name)).filter(existsSync)
}

function* rows(query: Query, session: string): Generator<TranscriptRow> {
  yield { session }
  for (const { id, at, data } of query<{ id: string; at: number; data: string }>(
    MESSAGES,
    session,
  )) {
    const message = fields(JSON.parse(data))
    const parts = query<{ data: string }>(PARTS, id).map((part) => fields(JSON.parse(part.data)))
    if (message.role === 'user') {
      yield { id, ...promptRow(parts) }
    } else if (!message.summary) {
      const reply = replyRow(message, parts)
      yield { id, at: new Date(at).toJSON(), ...reply }
      // What follows without a prompt, such as a shell command of the user's, is no part of it.
      if (!reply.isMidTurn) yield { ending: 'finished' }
    }
  }
  // `/undo` only marks the session. The messages are deleted at the next prompt.
  const [revert] = query<{ message: unknown }>(REVERT, session)
  yield { rewindTo: text(revert?.message) }
}

/** A compaction and a continuation from Belay are user messages too, with nothing typed. */
function promptRow(parts: Fields[]): TranscriptRow {
  return { prompt: text(withoutRunQuotes(withoutLabelled(typedText(parts)).trim())) }
}

function replyRow({ finish, error }: Fields, parts: Fields[]): TranscriptRow {
  const calls = parts.filter(({ type }) => type === 'tool')
  const edits = calls.flatMap(({ tool, state }) => {
    const { status, input } = fields(state)
    return status === 'completed' ? { paths: editedPaths(TOOLS, tool, input) } : []
  })
  return {
    reply: text(parts.findLast(({ type }) => type === 'text')?.text),
    isMidTurn: !finish || Boolean(error) || calls.length > 0,
    edits,
  }
}
