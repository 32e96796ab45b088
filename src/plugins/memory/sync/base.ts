import type { Memory } from '../../../core/memory.ts'
import { extend, firstVersion, type History, latestId, newVersion, timeAfter } from './history.ts'
import { changedParts, digestParts, type PartDigests } from './parts.ts'

/** What a clone knows of a shared memory's past, by which it can tell who changed what. */
export interface Base {
  history: History
  /** Of this clone's copy, at the end of that history. */
  digests: PartDigests
  /** The last version that the database is known to have had, and what it said there. */
  confirmed?: string
  confirmedDigests: PartDigests
}

export const NO_BASE: Base = { history: [], digests: {}, confirmedDigests: {} }

/** `base`, with a version for whatever has been done to the memory since. */
export function afterEdits(base: Base, memory: Memory, lastSave: string | undefined): Base {
  const digests = digestParts(memory)
  const parts = changedParts(base.digests, digests)
  if (parts.length === 0 && !lastSave) return base
  const isNew = base.digests.text === undefined
  const time = lastSave ? Date.parse(lastSave) : timeOfWriting(memory)
  const savedAt = isNew || lastSave ? timeAfter(base.history, time) : undefined
  const version =
    base.history.length === 0
      ? firstVersion(memory.text, { parts, savedAt })
      : newVersion({ parts, savedAt })
  return { ...base, digests, history: extend(base.history, version) }
}

export function afterForgetting(base: Base, at: string, wasSaved: boolean): Base {
  const isKnown = base.history.length > 0 && base.digests.text === undefined
  if (isKnown && !wasSaved) return base
  const version = newVersion({ forgottenAt: timeAfter(base.history, Date.parse(at)) })
  return { ...base, digests: {}, history: extend(base.history, version) }
}

/** The two memories differ where the one that is shared has been redacted further, or less. */
export function confirmedBase(history: History, local?: Memory, shared?: Memory): Base {
  return {
    history,
    digests: digestParts(local),
    confirmed: latestId(history),
    confirmedDigests: digestParts(shared),
  }
}

/** Nobody chose to keep a captured turn, so it never outlasts a forgetting. */
function timeOfWriting({ kind, at }: Memory): number {
  return kind === 'turn' ? 0 : Math.min(Date.parse(at), Date.now())
}
