import type { Memory } from '../../core/memory.ts'

/** The `project` of a memory that holds in every project. */
export const USER_WIDE = ''

export const LONGEST_TEXT = 200_000

/** Stands between the prompt and the reply in a turn's text. Either of them may contain it too. */
const SEPARATOR = '\n\n→ '

/** Stands before each later turn that was joined to a memory. */
export const FOLLOW_UP = '\n\n← '

/** Stands for the reply of a turn that never had one. */
export const CUT_OFF = '(cut off before an answer)'

export function withoutCutOff(text: string): string {
  return text.endsWith(CUT_OFF) ? text.slice(0, -CUT_OFF.length) : text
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
