import * as v from 'valibot'
import { inShortTransactions } from '../../../store/bulk.ts'
import { scrub } from '../scrub.ts'
import { confirmedBase } from './base.ts'
import type { Clone } from './clone.ts'
import { latestId, parseHistory } from './history.ts'
import { memoryOf, SHARED, type Shared } from './record.ts'
import type { Page } from './team.ts'
import { keepEntry, readEntry } from './team-audit.ts'

/** Writes one record, and says whether that changed anything. */
type Apply = () => boolean

/** Stores a page of the team's changes, and returns how many were new here. */
export async function receive(clone: Clone, { rows }: Page): Promise<number> {
  const steps: Apply[] = []
  let refused = 0
  for (const row of rows) {
    try {
      const apply = prepare(clone, v.parse(SHARED, row))
      if (apply) steps.push(apply)
    } catch (error) {
      // A fault of this machine's is no reason to pass a record by.
      if (error instanceof Error && 'code' in error) throw error
      refused++
    }
  }
  let received = 0
  await inShortTransactions(clone.database, steps, (apply) => {
    if (apply()) received++
  })
  clone.note({ pulled: Number(rows.at(-1)?.seq), refused: clone.link().refused + refused })
  return received
}

/** Does the slow work, checking and redacting, before any lock is taken. */
function prepare(clone: Clone, record: Shared): Apply | undefined {
  const { id } = record
  if (record.type === 'audit') {
    const entry = readEntry(record)
    return () => keepEntry(clone, id, entry)
  }
  const history = parseHistory(record.history)
  if (latestId(clone.base(id)?.history ?? []) === latestId(history)) return undefined
  if (record.body === null) {
    return unlessChangedHere(clone, id, () => {
      clone.memories.applyDelete(id, record.fingerprint)
      clone.setBase(id, confirmedBase(history))
      clone.note({ has_traces: 1 })
    })
  }
  const shared = memoryOf(record, clone.project)
  const memory = shared && scrub(shared)
  if (memory?.id !== id) throw new Error('the record holds no memory')
  return unlessChangedHere(clone, id, () => {
    const before = clone.memories.find(id)
    const isReworded =
      before && (!memory.text.startsWith(before.text) || before.when !== memory.when)
    if (isReworded) clone.note({ has_traces: 1 })
    clone.memories.put(memory)
    clone.setBase(id, confirmedBase(history, clone.memories.get(id), shared))
  })
}

/** A change that waits in the outbox is merged when it is sent, and the result comes back then. */
function unlessChangedHere(clone: Clone, id: string, write: () => void): Apply {
  return () => {
    if (clone.isWaiting(id)) return false
    write()
    // The triggers have taken this write for a local one.
    clone.database.run('DELETE FROM sync_outbox WHERE project = ? AND id = ?', clone.project, id)
    return true
  }
}
