import type { Origin } from './events.ts'
import type { Fields } from './json.ts'

/** One row of a transcript, reduced to what Belay reads. */
export interface TranscriptRow {
  prompt?: string
  reply?: string
  origin?: Origin
  attended?: boolean
  turn?: string
  model?: string
  effort?: string
  session?: string
  cwd?: string
  branch?: string
  at?: string
  /** For a host whose reply is all that was said in the turn: which part of it this row holds. */
  part?: string
  /** The agent goes on after this row, so what it has said is not yet its answer. */
  isMidTurn?: boolean
  /** The turn is over, and this row begins no other: a hook's feedback, a command, an interrupt. */
  ending?: 'finished' | 'abandoned'
  /** The files that tool calls set out to change. */
  edits?: { call?: string; paths: string[] }[]
  failedCalls?: string[]
  /** The whole transcript is a subagent's. */
  isSubagent?: boolean
}

/** Where a host keeps the transcripts of past sessions. */
export interface TranscriptArchive {
  /** Inside the host's config directory. */
  folders: readonly string[]
  /** Matches a transcript's path from its folder, written with forward slashes. */
  pattern: RegExp
  /** For a host whose rows do not say where the session ran. */
  cwdOf?: (transcript: string) => string | undefined
}

export interface TranscriptFormat {
  archive?: TranscriptArchive
  /** A line that has none of these strings is skipped without being parsed. */
  markers: readonly string[]
  read: (row: Fields) => TranscriptRow | undefined
}
