import { type EntryDetails, TRAIL_TYPES } from '../core/entry.ts'
import { fields, list } from '../core/json.ts'
import { clip } from '../core/text.ts'
import { redact, redactId } from '../store/redact.ts'
import type { NewEntry } from './batch.ts'

const LONGEST_TEXT = 500
/** Redacted along with what is kept, so that a secret across the cut is still seen whole. */
const MARGIN = 2000
const MOST_PATHS = 20
const MOST_MEMORIES = 100
const MEMORY_COMMAND =
  /\bbelay(?:\.cjs|-hooks)?['"]?\s+(?:(?:memory|lesson)\s+(?:add|edit|search)|memory\s+import\s+-(?!\S)|log\s+erase)/
/** The ways to spell out a text in a shell: quotes, a here-document and the words of `echo`. */
const GIVEN_TEXT =
  /"(?:[^"\\]|\\.)*"|'[^']*'|<<.*|(\b(?:echo|printf) )(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^|;&\n])*?(?= ?(?:[|;&\n]|$))/gs

/** Redacts and bounds an entry. It may come from a user's plugin, so its shape is not trusted. */
export function sanitizeEntry(entry: EntryDetails): NewEntry[] {
  const { type } = fields(entry)
  const details = sanitizeDetails(entry)
  if (type === 'CAPTURED') {
    // One entry for each memory, so that an index finds the turn when that memory is forgotten.
    const { by, status, memories = [] } = details
    return memories.map((id) => ({ type, details: { by, status, memories: [id] } }))
  }
  const trailType = TRAIL_TYPES.find((known) => known === type)
  return trailType ? [{ type: trailType, trailType, details }] : []
}

export function sanitizeDetails(details: NewEntry['details']): NewEntry['details'] {
  const { by, tool, command, paths, status, reason, memories, identity } = fields(details)
  return {
    by: sanitizeText(by, redactId),
    tool: sanitizeText(tool, redactId),
    command: sanitizeText(typeof command === 'string' ? withoutMemoryText(command) : undefined),
    paths: sanitizeList(paths, MOST_PATHS),
    status: sanitizeText(status),
    reason: sanitizeText(reason),
    memories: sanitizeList(memories, MOST_MEMORIES, redactId),
    identity: sanitizeText(identity, redactId),
  }
}

/** A memory's text could not be forgotten from here, whether it is an argument or piped in. */
function withoutMemoryText(command: string): string {
  const call = MEMORY_COMMAND.exec(command)
  if (!call) return command
  const before = command.slice(0, Math.min(call.index, LONGEST_TEXT + MARGIN))
  return `${before.replace(GIVEN_TEXT, '$1…').replace(/…$/, '… ')}${call[0]} …`
}

function sanitizeText(text: unknown, redactText = redact): string | undefined {
  if (typeof text !== 'string') return undefined
  return clip(redactText(text.slice(0, LONGEST_TEXT + MARGIN)), LONGEST_TEXT)
}

function sanitizeList(texts: unknown, most: number, redactText = redact): string[] | undefined {
  if (texts === undefined) return undefined
  return list(texts)
    .slice(0, most)
    .flatMap((text) => sanitizeText(text, redactText) ?? [])
}
