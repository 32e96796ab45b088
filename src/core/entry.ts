import type { Subagent } from './events.ts'

/** The types of entry that make up the audit trail. */
export const TRAIL_TYPES = ['LOOKED', 'ACTION', 'DENIED', 'ASKED', 'FAILED'] as const
export type TrailType = (typeof TRAIL_TYPES)[number]

/**
 * What a plugin adds to the session's record. Each text is redacted and cut to 500 characters.
 * `CAPTURED` says that this turn was stored as `memories`, or with the status `forgotten` that the
 * user has had it forgotten before. Every other type joins the audit trail.
 *
 * @example
 * const entry: EntryDetails = { type: 'ACTION', status: 'formatted', paths: ['/app/src/cart.ts'] }
 */
export interface EntryDetails {
  type: TrailType | 'CAPTURED'
  /** The plugin that looked, denied, asked or failed. */
  by?: string
  tool?: string
  command?: string
  paths?: string[]
  status?: string
  reason?: string
  /** The ids of the memories concerned. */
  memories?: string[]
  /** The DID of an account, or the address of a status. */
  identity?: string
}

/** An entry as `belay log --json` prints it. It holds no text of a prompt or a memory. */
export interface TrailEntry extends EntryDetails {
  type: TrailType
  seq: number
  at: string
  event: string
  host: string
  session: string
  /** The path of the project's checkout. */
  project: string
  agent?: Subagent
  /** Set once `belay log erase` has taken its command, paths and reason. */
  erased?: boolean
  /** On the entry that records such an erasure: which entry it was. */
  erases?: { seq: number; hash: string }
  hash: string
}
