// What passes between the server and the page. Times are milliseconds since the epoch.

import type { HostHealth, Problem } from '../core/health.ts'
import type { Memory } from '../core/memory.ts'
import type { SessionEntry, SessionSummary } from '../core/sessions.ts'

export const MOST_LISTED = 1000

export interface Overview {
  /** The current one comes first. */
  projects: { id: string; label: string }[]
  hosts: { id: string; title: string }[]
}

export interface Session extends SessionSummary {
  denials: number
  /** The start of its first prompt whose text was kept. */
  title?: string
}

/** A memory that an entry names. One that has been forgotten has only its id. */
export interface Mention {
  id: string
  kind?: Memory['kind']
  host?: string
  text?: string
  /** The words of the prompt that it also has. */
  shared?: string[]
}

/** An entry, with the memories that it names. The `text` of a status is what the agent posted. */
export interface Step extends SessionEntry {
  mentions: Mention[]
}

export interface Timeline {
  /** Oldest first. */
  steps: Step[]
  /** The cursor before which there are more. */
  earlier?: number
}

/** `isCut` if its text is only an excerpt. */
export type Listed = Memory & { isCut?: boolean }

/** An edit sends the `digests` back as its `base`, so that it overwrites no newer change. */
export type Editable = Memory & { digests: Record<string, string> }

export interface Page<Item> {
  items: Item[]
  hasMore: boolean
}

export interface Day {
  day: string
  latency?: { median: number; p95: number }
  /** Characters, by host. */
  context: Record<string, number>
}

export interface Usage {
  days: Day[]
  latency?: Day['latency']
  samples: number
}

/** The part of `belay doctor --json` that the page shows. */
export interface Checkup {
  hosts: HostHealth[]
  plugins: string[]
  off: string[]
  storeWorks: boolean
  problems: Problem[]
}

/** Every call that the page can make, with its answer. */
export interface Answers {
  overview: Overview
  sessions: Page<Session>
  timeline: Timeline
  memories: Page<Listed>
  memory: Editable
  edit: Memory
  forget: { id: string }
  usage: Usage
  checkup: Checkup
}
