import type { TranscriptFormat, TranscriptRow } from '../../core/host.ts'
import { type Fields, fields, text } from '../../core/json.ts'
import { contentText, editedPaths, findBlocks } from '../tools.ts'
import { promptOrigin } from './protocol.ts'
import { TOOLS } from './tools.ts'

const COMMAND = /^\s*<(command-(name|message)|local-command-\w+|bash-(input|stdout|stderr))>/
const INTERRUPT = '[Request interrupted by user'
const STOP_FEEDBACK = 'Stop hook feedback:'

export const transcript: TranscriptFormat = {
  archive: { folders: ['projects'], pattern: /^[^/]+\/(?!agent-)[^/]+\.jsonl$/ },
  markers: ['"user"', '"assistant"', '"queued_command"'],
  read(row) {
    if (row.isSidechain || row.isCompactSummary) return undefined
    if (row.type === 'attachment') return steeringRow(fields(row.attachment))
    if (row.type !== 'assistant' && row.type !== 'user') return undefined
    return {
      ...(row.type === 'user' ? userRow(row) : assistantRow(row)),
      id: text(row.uuid),
      session: text(row.sessionId),
      cwd: text(row.cwd),
      branch: row.gitBranch === 'HEAD' ? undefined : text(row.gitBranch),
      at: text(row.timestamp),
      attended: text(row.entrypoint)?.startsWith('sdk') ? false : undefined,
    }
  },
}

function assistantRow(row: Fields): TranscriptRow {
  if (row.isMeta) return {}
  const { content, model, stop_reason } = fields(row.message)
  const calls = findBlocks(content, 'tool_use')
  return {
    reply: contentText(content),
    model: text(model),
    isMidTurn: calls.length > 0 || stop_reason === 'tool_use',
    // Claude Code's own words, such as an error from the API.
    ending: model === '<synthetic>' ? 'finished' : undefined,
    edits: calls.map(({ id, name, input }) => ({
      call: text(id),
      paths: editedPaths(TOOLS, name, input),
    })),
  }
}

/** Tool results are user rows too, but hold no text block. */
function userRow(row: Fields): TranscriptRow {
  const { content } = fields(row.message)
  const prompt = asTyped(contentText(content))
  if (row.isMeta) return prompt?.startsWith(STOP_FEEDBACK) ? { ending: 'finished' } : {}
  if (!prompt || row.toolUseResult !== undefined) {
    const failures = findBlocks(content, 'tool_result').filter((result) => result.is_error)
    return { failedCalls: failures.flatMap((result) => text(result.tool_use_id) ?? []) }
  }
  // An unknown kind counts as human, so that a new kind cannot make Belay drop a person's turns.
  const isNotification = fields(row.origin).kind === 'task-notification'
  const origin = isNotification ? 'automated' : promptOrigin(prompt)
  const ending = readEnding(prompt)
  const parent = ending || origin === 'automated' ? undefined : text(row.parentUuid)
  return { prompt, origin, turn: text(row.promptId), ending, parent }
}

/** A command that prompts the model has its message first. One that runs locally has its name. */
function asTyped(prompt: string | undefined): string | undefined {
  if (!prompt?.startsWith('<command-message>')) return prompt
  const name = /<command-name>([^<]*)/.exec(prompt)?.[1]
  const request = /<command-args>(.*)<\/command-args>/s.exec(prompt)?.[1] ?? ''
  return name ? `${name} ${request}`.trim() : prompt
}

function steeringRow({ type, prompt, isMeta }: Fields): TranscriptRow | undefined {
  const steering = type === 'queued_command' && !isMeta ? contentText(prompt) : undefined
  return steering && promptOrigin(steering) === 'human' ? { steering } : undefined
}

function readEnding(prompt: string): TranscriptRow['ending'] {
  if (prompt.startsWith(INTERRUPT)) return 'abandoned'
  return COMMAND.test(prompt) || prompt.startsWith(STOP_FEEDBACK) ? 'finished' : undefined
}
