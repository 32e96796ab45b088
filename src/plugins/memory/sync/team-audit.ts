import * as v from 'valibot'
import { TRAIL_TYPES } from '../../../core/entry.ts'
import { entriesAfter, lastSeq } from '../../../sessions/read-trail.ts'
import { sanitizeDetails } from '../../../sessions/sanitize.ts'
import { ERASURE } from '../../../sessions/trail.ts'
import { redact, redactId } from '../../../store/redact.ts'
import type { Clone } from './clone.ts'
import { withReceipt } from './receipt.ts'
import { BATCH, type Shared } from './record.ts'
import type { Team } from './team.ts'

const MOST_KEPT = 100_000

const text = v.pipe(v.string(), v.maxLength(100_000), v.transform(redact))
const name = v.pipe(v.string(), v.maxLength(100_000), v.transform(redactId))

const ENTRY = v.object({
  at: v.pipe(v.string(), v.isoTimestamp()),
  type: v.picklist(TRAIL_TYPES),
  author: name,
  host: text,
  session: name,
  event: text,
  by: v.optional(text),
  tool: v.optional(name),
  command: v.optional(text),
  status: v.optional(text),
  reason: v.optional(text),
  paths: v.optional(v.array(text)),
  memories: v.optional(v.array(name)),
})

/** Kept in a table of its own: the local hash chain vouches only for what happened here. */
export type TeamEntry = v.InferOutput<typeof ENTRY>

/** Sends one batch of this project's audit entries, and returns its size. */
export async function pushEntries(clone: Clone, team: Team): Promise<number> {
  const { author, audit_pushed } = clone.link()
  const records = new Map<string, Shared>()
  // A trail that is shorter than what was sent has been started anew.
  let last = audit_pushed > lastSeq(clone.store) ? 0 : audit_pushed
  let bytes = 0
  for (const entry of entriesAfter(clone.store, { projectIds: clone.projectIds }, last)) {
    const { seq, hash, erases, project: _, ...shared } = entry
    // Again, since the redactor may have learned more since the entry was written.
    const body = JSON.stringify({ ...shared, ...sanitizeDetails(shared), author })
    // An erasure takes the place of the entry that it erased.
    const id = erases?.hash ?? hash
    records.set(id, { type: 'audit', id, history: ['1'], body, fingerprint: '', lost_to: null })
    last = seq
    bytes += body.length
    if (records.size >= BATCH.records || bytes >= BATCH.bytes) break
  }
  if (records.size === 0) return 0
  await withReceipt(clone, (receipt) => team.commit(async () => [...records.values()], receipt))
  clone.note({ audit_pushed: last })
  return records.size
}

export function readEntry({ body }: Shared): TeamEntry {
  return v.parse(ENTRY, JSON.parse(body ?? ''))
}

export function keepEntry(clone: Clone, id: string, entry: TeamEntry): boolean {
  const { database, project } = clone
  if (entry.event === ERASURE) {
    const erase = 'DELETE FROM sync_audit WHERE project = ? AND id = ? AND entry != ?'
    const { changes } = database.run(erase, project, id, JSON.stringify(entry))
    if (changes > 0) clone.note({ has_traces: 1 })
  }
  const insert = 'INSERT OR IGNORE INTO sync_audit VALUES (?, ?, ?, ?)'
  const { changes, rowid } = database.run(insert, project, id, entry.at, JSON.stringify(entry))
  if (changes > 0) database.run('DELETE FROM sync_audit WHERE rowid <= ?', rowid - MOST_KEPT)
  return changes > 0
}

/** The last `limit` entries, oldest first. */
export function teamEntries({ database, project }: Clone, limit: number): TeamEntry[] {
  const query = 'SELECT entry FROM sync_audit WHERE project = ? ORDER BY at DESC LIMIT ?'
  const rows = database.all<{ entry: string }>(query, project, limit)
  return rows.reverse().map(({ entry }) => JSON.parse(entry))
}
