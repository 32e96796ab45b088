import type { TranscriptRow } from '../../../core/host.ts'

export const TOO_LONG = 'too long'
export const TORN = 'torn'

/** A row, or the reason why its line could not be read. */
export type Row = TranscriptRow | typeof TOO_LONG | typeof TORN

/** One past session, however its host has kept it. */
export interface Transcript {
  host: string
  /** For a session in a database, this is followed by `#` and the session's id. */
  path: string
  size: number
  modified: Date
  /** Taken before it is read, so that whatever is added meanwhile is read the next time. */
  stamp: string
  /** Left out where the rows say which folder the session ran in. */
  workspace?: () => string | undefined
  /** `onRead` is told how much of `size` has been read. */
  rows(onRead?: (bytes: number) => void): AsyncIterable<Row> | Iterable<Row>
}
