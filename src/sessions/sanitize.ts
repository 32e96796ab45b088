import { type EntryDetails, TRAIL_TYPES } from '../core/entry.ts'
import { fields, list } from '../core/json.ts'
import { clip } from '../core/text.ts'
import { redact } from '../store/redact.ts'
import type { NewEntry } from './batch.ts'

const LONGEST_TEXT = 500
/** Redacted along with what is kept, so that a secret across the cut is still seen whole. */
const MARGIN = 2000
const MOST_PATHS = 20
const MOST_MEMORIES = 100
const MEMORY_COMMAND = /(\bbelay(?:\.cjs)?['"]?\s+(?:memory|lesson)\s+(?:add|edit|search))\b.*/s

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
    by: sanitizeText(by),
    tool: sanitizeText(tool),
    // The rest of such a command is a memory's text, which could not be forgotten from here.
    command: sanitizeText(command)?.replace(MEMORY_COMMAND, '$1 …'),
    paths: sanitizeList(paths, MOST_PATHS),
    status: sanitizeText(status),
    reason: sanitizeText(reason),
    memories: sanitizeList(memories, MOST_MEMORIES),
    identity: sanitizeText(identity),
  }
}

function sanitizeText(text: unknown): string | undefined {
  if (typeof text !== 'string') return undefined
  return clip(redact(text.slice(0, LONGEST_TEXT + MARGIN)), LONGEST_TEXT)
}

function sanitizeList(texts: unknown, most: number): string[] | undefined {
  if (texts === undefined) return undefined
  return list(texts)
    .slice(0, most)
    .flatMap((text) => sanitizeText(text) ?? [])
}
