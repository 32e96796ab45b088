import type { FailureReason, Origin } from './events.ts'
import type { Machine } from './host-install.ts'
import type { Fields } from './json.ts'

/** One row of a transcript, reduced to what Belay reads. */
export interface TranscriptRow {
  prompt?: string
  /** What the user typed while the turn ran, for a host that does not record it as a prompt. */
  steering?: string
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
  /** The reply ends the turn. For a host that does not mark where a hook made the agent go on. */
  isFinal?: boolean
  /** The turn is over, and this row begins no other: a hook's feedback, a command, an interrupt. */
  ending?: 'finished' | 'abandoned'
  /** The files that tool calls set out to change. */
  edits?: { call?: string; paths: string[] }[]
  failedCalls?: string[]
  /** The whole transcript is a subagent's. */
  isSubagent?: boolean
  /** The name by which a later row may rewind to this one. */
  id?: string
  /** The user took back the row with this id, if there is one, and all that followed it. */
  rewindTo?: string
  /** The id of the row that a prompt follows. Any turns between the two were taken back. */
  parent?: string
  /** The user took back this many of the latest turns. */
  rewindTurns?: number
}

/** Where a host keeps the transcripts of past sessions. */
export interface TranscriptArchive {
  /** The directory that holds the folders, if that is not the host's config directory. */
  root?: (machine: Machine) => string
  folders: readonly string[]
  /**
   * Matches a transcript's path from its folder, written with forward slashes. It should take any
   * extension, so that a format that Belay cannot read is reported and not overlooked.
   */
  pattern: RegExp
  /** For a host whose rows do not say where the session ran. */
  cwdOf?: (transcript: string) => string | undefined
  /** For a host that has also kept a session as one JSON document: its rows. */
  rowsOfDocument?: (document: Fields) => Fields[]
  /** The host has carried this transcript over into another file. */
  isSuperseded?: (transcript: string) => boolean
}

export interface TranscriptFormat {
  archive?: TranscriptArchive
  /** A line that has none of these strings is skipped without being parsed. */
  markers: readonly string[]
  read: (row: Fields) => TranscriptRow | undefined
  /** For a host that tells its hooks no exit status: the code of the call that a row reports. */
  exitOf?: (row: Fields) => { call: unknown; code: unknown }
  /** For a host that tells its hooks of no failed request: why the turn failed, if a row says so. */
  failureOf?: (row: Fields) => FailureReason | undefined
}

/** For a host that keeps its sessions in SQLite, and no transcript files. */
export interface SessionDatabase {
  files: (machine: Machine) => string[]
  /** The sessions that a person began. */
  sessions: (query: Query) => StoredSession[]
  rows: (query: Query, session: string) => Iterable<TranscriptRow>
}

export type Query = <Row>(sql: string, ...values: string[]) => Row[]

export interface StoredSession {
  id: string
  cwd: string
  /** In milliseconds since 1970. */
  modified: number
  bytes: number
}
