// An agent's own transcript is in a format that the hook could not read, and some agents keep none.
// So the hook gets Belay's record of the session, in Claude Code's format.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { HookEvent } from '../core/events.ts'
import type { Fields } from '../core/json.ts'
import type { SessionEntry, Sessions } from '../core/sessions.ts'
import { PRIVATE_FILE } from '../system/files.ts'
import type { ClaudeCall } from './calls.ts'

const MOST_ENTRIES = 1000

interface Message {
  role: 'user' | 'assistant'
  content: string | Fields[]
}

type Entry = Partial<SessionEntry> & Pick<SessionEntry, 'type' | 'at'>

/** Writes the session so far to a temporary file, which the caller removes. Returns its path. */
export async function writeTranscript(event: HookEvent, sessions: Sessions): Promise<string> {
  const recorded = await sessions.entries({ limit: MOST_ENTRIES })
  const own = recorded.filter(({ agent }) => agent?.id === event.agent?.id)
  const lines = withTurnOf(event, own).flatMap((entry) =>
    messagesOf(entry).map((message) => lineOf(message, entry.at, event)),
  )
  const path = join(tmpdir(), `belay-${randomUUID()}.jsonl`)
  writeFileSync(path, lines.join(''), { mode: PRIVATE_FILE, flag: 'wx' })
  return path
}

/** The record lacks the event's reply, and has prompts only if the user has agreed to capture. */
function withTurnOf(event: HookEvent, entries: Entry[]): Entry[] {
  if (event.name !== 'turn-end' && event.name !== 'subagent-stop') return entries
  const prompt = event.name === 'turn-end' ? event.prompt : undefined
  const opening = entries.findLast(({ type }) => type === 'PROMPT')
  return [
    ...entries.map((each) => (each === opening ? { ...each, text: each.text ?? prompt } : each)),
    { type: 'REPLY', at: Date.now(), text: event.reply },
  ]
}

function messagesOf(entry: Entry): Message[] {
  const { type, text, cursor, status } = entry
  if (type === 'PROMPT' && text) return [{ role: 'user', content: text }]
  if (type === 'REPLY' && text) return [{ role: 'assistant', content: [{ type: 'text', text }] }]
  if (type !== 'RESULT') return []
  return callsOf(entry).flatMap(({ tool_name: name, tool_input: input }, index): Message[] => {
    const id = `call-${cursor}-${index}`
    const result = {
      type: 'tool_result',
      tool_use_id: id,
      content: '',
      is_error: status === 'failed',
    }
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      { role: 'user', content: [result] },
    ]
  })
}

/** Of a call's arguments, the record has only the command and the paths. */
function callsOf({ tool = '', command, paths = [], isLookup }: Entry): ClaudeCall[] {
  if (command !== undefined) return [{ tool_name: 'Bash', tool_input: { command } }]
  if (paths.length > 0) {
    const tool_name = isLookup ? 'Read' : 'Edit'
    return paths.map((file_path) => ({ tool_name, tool_input: { file_path } }))
  }
  const tool_name = tool.includes('/') ? `mcp__${tool.replace('/', '__')}` : tool
  return [{ tool_name, tool_input: {} }]
}

function lineOf(message: Message, at: number, { session, cwd }: HookEvent): string {
  const timestamp = new Date(at).toISOString()
  const row = {
    type: message.role,
    message,
    uuid: randomUUID(),
    sessionId: session,
    cwd,
    timestamp,
  }
  return `${JSON.stringify(row)}\n`
}
