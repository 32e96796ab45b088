import type { Json } from '../../core/json.ts'

/** The `project` of a memory that holds in every project. */
export const USER_WIDE = ''

export const KINDS = ['turn', 'note', 'lesson'] as const
export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const

export const LONGEST_TEXT = 200_000

export interface Memory {
  /** Unique within its project. */
  id: string
  project: string
  /** A captured turn, a saved note, or a lesson. */
  kind: (typeof KINDS)[number]
  text: string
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
