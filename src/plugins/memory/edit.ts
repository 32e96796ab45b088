import { UserError } from '../../core/errors.ts'
import type { Memory } from '../../core/memory.ts'
import { changedFields, type Digests, digestFields, givenFields } from './fields.ts'

export type Changes = Partial<Omit<Memory, 'id' | 'project'>>

/** An edit would overwrite a change that its author has not seen. */
export class StaleEditError extends UserError {}

export function checkNotStale(current: Memory, changes: Changes, base: Digests): void {
  const digests = digestFields(current)
  const unseen = changedFields(base, digests)
  const differing = changedFields(digests, digestFields(changes))
  const stale = givenFields(changes).filter(
    (field) => unseen.includes(field) && differing.includes(field),
  )
  if (stale.length === 0) return
  throw new StaleEditError(
    `Somebody changed this memory (${stale.join(', ')}) after you read it, so nothing was saved.`,
  )
}

export function applyChanges(memory: Memory, changes: Changes): Memory {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined)
  // An imported value that did not fit its field would hide the new one in an export.
  const extra = memory.extra && { ...memory.extra }
  for (const field of givenFields(changes)) delete extra?.[field]
  return { ...memory, extra, ...Object.fromEntries(given) }
}
