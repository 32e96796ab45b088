import type { EntryDetails, TrailType } from '../core/entry.ts'
import type { EventBase } from '../core/events.ts'
import type { SessionEntry } from '../core/sessions.ts'

/** The event or the MCP call that entries come from. Under one `id`, an entry is written once. */
export interface Source
  extends Pick<EventBase, 'id' | 'host' | 'session' | 'project' | 'projectId' | 'agent'> {
  name: string
}

/** The `[audit]` settings. */
export interface Retention {
  keep_days: number
  keep_entries: number
}

/** An entry that is redacted and bounded, and so fit to be stored. */
export interface NewEntry {
  type: SessionEntry['type']
  /** Its type in the audit trail, if it belongs there. */
  trailType?: TrailType
  details: Omit<EntryDetails, 'type'>
  text?: string
}

/** All that one event adds to the record, as JSON that can wait in the spool. */
export interface Batch {
  source: Source
  at: number
  entries: NewEntry[]
  retention: Retention
  /** Absent unless it comes from a hook's event. */
  cost?: { ms: number; contextLength: number }
  /** The same for a tool call and its result. */
  callKey?: string
  /** For a turn's end: its prompt, which is written only if no prompt event began the turn. */
  missedPrompt?: NewEntry
}
