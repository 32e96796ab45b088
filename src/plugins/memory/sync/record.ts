import { createHash } from 'node:crypto'
import * as v from 'valibot'

export const LARGEST_BODY = 2_000_000
/** What one exchange with the database carries, in either direction. */
export const BATCH = { records: 2000, bytes: 4_000_000 }

const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(600))

/** One memory or audit entry as the team's database has it. */
export const SHARED = v.object({
  type: v.picklist(['memory', 'audit']),
  id: name,
  /** The versions that it has been through, oldest first. */
  history: v.pipe(v.array(name), v.nonEmpty()),
  /** JSON, or null once it is forgotten. */
  body: v.nullable(v.string()),
  fingerprint: v.pipe(v.string(), v.maxLength(64)),
  /** For a text that lost to a concurrent edit, the id of the memory. */
  lost_to: v.nullable(name),
})

export type Shared = v.InferOutput<typeof SHARED>

/** What a clone last agreed on with the database, by which it can tell who changed what. */
export interface Base {
  version: string
  digest: string
  pinned: number
}

export function baseOf(version: string, memory?: { text: string; pinned?: boolean }): Base {
  return { version, digest: digestOf(memory?.text ?? ''), pinned: memory?.pinned ? 1 : 0 }
}

export function versionOf({ history }: Shared): string {
  return history.at(-1) ?? ''
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16)
}
