import type { Json } from './json.ts'

export const KINDS = ['turn', 'note', 'lesson'] as const

/**
 * How bad the mistake behind a lesson is, mildest first.
 *
 * @example
 * const rank = ({ severity = 'medium' }: Memory) => SEVERITIES.indexOf(severity)
 */
export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const

/**
 * One thing that is remembered.
 *
 * @example
 * const cite = ({ id, at, text }: Memory) => `[${id}, ${at.slice(0, 10)}] ${text}`
 */
export interface Memory {
  /** Unique within its project. */
  id: string
  /** The id of its project, or empty if it holds in every project. */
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
  /** The turn ran with nobody there, as in a script. */
  unattended?: boolean
  pinned?: boolean
  /** The memory that replaces it. It is kept, and no longer found. */
  supersededBy?: string
  severity?: (typeof SEVERITIES)[number]
  /** The command or action that a lesson is about. */
  when?: string
  /** The keys of an imported line that Belay does not know, kept for export. */
  extra?: Record<string, Json>
}

/**
 * A note or a lesson to save.
 *
 * @example
 * const note: Note = { text: 'Run the migration check first.', kind: 'lesson', when: 'git push' }
 */
export interface Note extends Pick<Memory, 'text' | 'pinned' | 'severity' | 'when'> {
  kind?: 'note' | 'lesson'
  /** It holds in every project. */
  userWide?: boolean
}

/**
 * The memories of the event's project, with the user-wide ones. A `limit` is 10 unless given.
 *
 * @example
 * const [best] = await memory.search(event.prompt, { limit: 1 })
 * onCommit(() => memory.save({ text: 'The staging database is read-only.' }))
 */
export interface MemoryService {
  /** False where `belay off memory` applies. Reading still works, and `save` throws. */
  readonly isOn: boolean
  /** Whether Belay itself remembers finished turns here. */
  readonly isCapturing: boolean
  get(id: string): Promise<Memory | undefined>
  /** Newest first. */
  list(query?: { limit?: number; kind?: Memory['kind']; pinned?: boolean }): Promise<Memory[]>
  /** Best first. */
  search(query: string, options?: { limit?: number; kind?: Memory['kind'] }): Promise<Memory[]>
  /** Redacts and stores it, unless it is there already. A dry run stores nothing. */
  save(note: Note): Promise<Memory>
}
