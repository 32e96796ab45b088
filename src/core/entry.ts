export const ENTRY_TYPES = ['LOOKED', 'ACTION', 'DENIED', 'ASKED', 'FAILED'] as const

/** One thing that happened. It holds no text of a prompt or a memory. */
export interface EntryDetails {
  type: (typeof ENTRY_TYPES)[number]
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

/** Where and to whom it happened. */
export interface Setting {
  /** The event's id, under which a retry is written only once. */
  id: string
  name: string
  host: string
  session: string
  project: string
  agent?: { id: string; type?: string }
}

export interface Entry extends EntryDetails {
  seq: number
  at: string
  event: string
  host: string
  session: string
  project: string
  agent?: Setting['agent']
  hash: string
}
