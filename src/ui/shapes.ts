// What the server answers the page. Times are milliseconds since the epoch.

import type { HostHealth, Problem } from '../core/health.ts'
import type { Memory } from '../core/memory.ts'
import type { SessionEntry, SessionKey, SessionSummary } from '../core/sessions.ts'

export const MOST_LISTED = 1000

/** What a timeline can be narrowed to. */
export const FILTERS = ['stops', 'changes', 'recalls'] as const
export type Filter = (typeof FILTERS)[number]

export interface Overview {
  /** The current one comes first. */
  projects: { id: string; label: string }[]
  hosts: { id: string; title: string }[]
}

export interface Pulse {
  /** Of the newest entry in the record. */
  cursor: number
  /** Changes when earlier steps may read differently, as after an edit of a memory or an undo. */
  revision: string
}

/** A session that is going on, in any project. */
export interface Active extends SessionKey {
  project: string
  title?: string
  state: 'working' | 'permission' | 'question' | 'finished' | 'rate-limit' | 'interrupted'
  /** When it was last heard from, or began to wait. */
  since: number
}

export interface Session extends SessionSummary {
  denials: number
  /** The start of its first prompt whose text was kept. */
  title?: string
}

/** A memory as a card shows it. */
export interface Card extends Memory {
  /** Its text is only the part around the best match. */
  isCut: boolean
  /** The words of its text that match the query or the prompt. */
  marks: string[]
  /** It is pinned, but so many newer ones are that no session starts with it. */
  isCrowdedOut: boolean
}

/** A memory that a step names. One that has been forgotten has no card. */
export interface Mention {
  id: string
  card?: Card
  /** Its text has changed since that step. */
  isReworded?: boolean
}

/** What one call did to the work tree. */
export interface Change {
  /** Its number for `belay undo`. */
  id: number
  /** The first few. */
  files: { name: string; action: 'added' | 'changed' | 'deleted' }[]
  fileCount: number
  /** The branches and stashes that it moved. */
  refs: string[]
  /** The number of the undo that took it back. */
  undoneBy?: number
}

/** An entry, with what it refers to. The `text` of a status is what the agent posted. */
export interface Step extends SessionEntry {
  mentions: Mention[]
  change?: Change
}

/** Every step whose cursor is from `first` to `last`, oldest first. */
export interface Timeline {
  steps: Step[]
  first: number
  last: number
  /** There are more in the direction of reading: later ones with `after`, and otherwise earlier. */
  hasMore: boolean
}

export interface Hunk {
  oldStart: number
  newStart: number
  /** Each begins with `+`, `-`, a space, or a backslash for a remark. */
  lines: string[]
}

export interface Diff {
  hunks: Hunk[]
  /** Why some or all of it is not shown. */
  notes: string[]
}

/** What an undo would do, or has done. */
export interface UndoPlan {
  changes: { path: string; action: 'restore' | 'revert' | 'remove' }[]
  left: { path: string; cause: string; reason: string }[]
  /** Why the changes may hold some of the user's work. */
  warning?: string
  /** Commands that would put branches and stashes back. */
  git: string[]
  /** Sent back as `agreed`, it carries the plan out. */
  extent: { calls: number[]; paths: string[] }
  /** Once it is done, the number by which it can be undone. */
  id?: number
}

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
  /** How many events the latencies are of, and whether there were others. */
  events: number
  isSample: boolean
}

/** The part of `belay doctor --json` that the page shows. */
export interface Checkup {
  hosts: HostHealth[]
  plugins: string[]
  off: string[]
  storeWorks: boolean
  failures: { plugin?: string; isCurrent: boolean }[]
  problems: Problem[]
  notes: Problem[]
}

/** Every call that the page can make, with its answer. */
export interface Answers {
  overview: Overview
  pulse: Pulse
  active: Active[]
  usage: Usage
  checkup: Checkup
  sessions: Page<Session>
  /** `elsewhere` has the ids of the other projects that it has worked in. */
  session: Session & { elsewhere: string[] }
  timeline: Timeline
  diff: Diff
  memories: Page<Card>
  memory: Editable
  edit: Memory
  supersede: Memory
  forget: { id: string }
  undo: UndoPlan
}
