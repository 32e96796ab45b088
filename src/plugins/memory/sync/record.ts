import * as v from 'valibot'
import type { Memory } from '../../../core/memory.ts'
import { fromLine, toLine } from '../transfer/line.ts'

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
  /** For a version that lost to a concurrent edit, the id of the memory. */
  lost_to: v.nullable(name),
})

export type Shared = v.InferOutput<typeof SHARED>

export function bodyOf(memory: Memory): string {
  return JSON.stringify(toLine(memory))
}

/** Not yet redacted. Nothing if the body is no memory of this project. */
export function memoryOf({ id, body }: Shared, project: string): Memory | undefined {
  try {
    const draft = fromLine(JSON.parse(body ?? ''), project)
    if (draft.project !== project || draft.id !== id) return undefined
    return { ...draft, id, kind: draft.kind ?? 'note', at: draft.at ?? new Date().toISOString() }
  } catch {
    return undefined
  }
}
