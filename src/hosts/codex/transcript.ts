import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { contentText } from '../tools.ts'

const ITEMS = ['UserMessage', 'AgentMessage', 'FileChange', 'HookPrompt']
const EVENTS = [
  'session_meta',
  'turn_context',
  'task_started',
  'turn_aborted',
  'thread_rolled_back',
]
/** What older versions write in place of items. */
const OLDER_EVENTS = ['user_message', 'agent_message', 'patch_apply_end']
/** An error is either a name, or an object with the HTTP status. */
const RATE_LIMIT = /(usage|rate)_limit|\b429\b/

/** Reads completed items, since the plain user rows also hold text that Codex adds itself. */
export const transcript: TranscriptFormat = {
  archive: { folders: ['sessions', 'archived_sessions'], pattern: /(^|\/)rollout-[^/]+$/ },
  markers: [...ITEMS, ...EVENTS, ...OLDER_EVENTS].map((name) => `"${name}"`),
  read(row) {
    const payload = fields(row.payload)
    if (row.type === 'session_meta') return sessionRow(payload)
    if (row.type === 'turn_context') {
      return { model: text(payload.model), effort: text(payload.effort) }
    }
    const event = row.type === 'event_msg' ? eventRow(payload) : undefined
    return event && { ...event, at: text(row.timestamp) }
  },
  exitOf(row) {
    const { id, exit_code } = fields(fields(row.payload).item)
    return { call: id, code: exit_code }
  },
  failureOf(row) {
    const { type, error } = fields(row.payload)
    if (type !== 'task_complete' || !error) return undefined
    return RATE_LIMIT.test(JSON.stringify(fields(error).codex_error_info)) ? 'rate-limit' : 'other'
  },
}

function sessionRow({ id, cwd, git, originator, source }: Fields): TranscriptRow {
  return {
    attended: originator === 'codex-tui',
    session: text(id),
    cwd: text(cwd),
    branch: text(fields(git).branch),
    isSubagent: 'subagent' in fields(source),
  }
}

function eventRow(payload: Fields): TranscriptRow | undefined {
  const item = fields(payload.item ?? payload)
  const content = contentText(item.content ?? item.message)
  switch (item.type) {
    case 'task_started': {
      const trigger = fields(payload.turn_attribution).turn_trigger
      return trigger ? { attended: trigger === 'user' } : undefined
    }
    case 'UserMessage':
    case 'user_message':
      return { prompt: content, turn: text(payload.turn_id) }
    case 'AgentMessage':
    case 'agent_message':
      return { reply: content, isMidTurn: item.phase === 'commentary' }
    case 'FileChange':
    case 'patch_apply_end': {
      const isApplied = item.status === 'completed' || item.success === true
      const paths = isApplied ? Object.keys(fields(item.changes)) : []
      return { isMidTurn: true, edits: [{ paths }] }
    }
    case 'HookPrompt':
      return { ending: 'finished' }
    case 'turn_aborted':
      return { ending: 'abandoned' }
    case 'thread_rolled_back':
      return { rewindTurns: typeof item.num_turns === 'number' ? item.num_turns : undefined }
    default:
      return undefined
  }
}
