import type { Json } from '../../core/json.ts'

/** The `project` of a memory that holds in every project. */
export const USER_WIDE = ''

export const KINDS = ['turn', 'note', 'lesson'] as const
export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const

export const LONGEST_TEXT = 200_000

/** Stands between the prompt and the reply in a turn's text. Either of them may contain it too. */
const SEPARATOR = '\n\n→ '

export interface Memory {
  /** Unique within its project. */
  id: string
  project: string
  /** A captured turn, a saved note, or a lesson. */
  kind: (typeof KINDS)[number]
  text: string
  /** For a turn: how much of its text is the prompt. */
  promptLength?: number
  /** ISO 8601. */
  at: string
  session?: string
  /** The agent that it came from. */
  host?: string
  /** The subagent's type, if one saved it. */
  agent?: string
  author?: string
  branch?: string
  /** The files that the turn changed, relative to the checkout. */
  files?: string[]
  pinned?: boolean
  /** The memory that replaces it. It is kept, and no longer found. */
  supersededBy?: string
  severity?: (typeof SEVERITIES)[number]
  /** The command or action that a lesson is about. */
  when?: string
  /** The keys of an imported line that Belay does not know, kept for export. */
  extra?: Record<string, Json>
}

export type Draft = Pick<Memory, 'project' | 'text'> & Partial<Memory>

export interface TurnText {
  prompt: string
  reply?: string
}

export function joinTurn(prompt: string, reply: string): Pick<Memory, 'text' | 'promptLength'> {
  return { text: prompt + SEPARATOR + reply, promptLength: prompt.length }
}

/** A turn's prompt and reply. A text that is no turn, or has no sure boundary, is left whole. */
export function splitTurn(memory: Pick<Memory, 'kind' | 'text' | 'promptLength'>): TurnText {
  const { kind, text, promptLength } = memory
  const end = kind === 'turn' ? findEndOfPrompt(text, promptLength) : undefined
  if (end === undefined) return { prompt: text }
  return { prompt: text.slice(0, end), reply: text.slice(end + SEPARATOR.length) }
}

function findEndOfPrompt(text: string, promptLength?: number): number | undefined {
  if (promptLength !== undefined && text.startsWith(SEPARATOR, promptLength)) return promptLength
  // Version 1 stored no length, and an edit may have moved the boundary. One separator is no guess.
  const first = text.indexOf(SEPARATOR)
  return first >= 0 && first === text.lastIndexOf(SEPARATOR) ? first : undefined
}

/** A row of the `memories` table. What is never searched by is JSON, in `details`. */
export interface Row {
  seq: number
  id: string
  project: string
  kind: Memory['kind']
  text: string
  at: string
  session: string | null
  pinned: number
  superseded_by: string | null
  fingerprint: string
  details: string
}

export function fromRow(row: Row): Memory {
  const { id, project, kind, text, at } = row
  return {
    id,
    project,
    kind,
    text,
    at,
    ...(row.session !== null && { session: row.session }),
    ...(row.pinned === 1 && { pinned: true }),
    ...(row.superseded_by !== null && { supersededBy: row.superseded_by }),
    ...JSON.parse(row.details),
  }
}
