import { randomBytes } from 'node:crypto'
import type { Memory } from '../../../core/memory.ts'
import { clip } from '../../../core/text.ts'
import type { Draft } from '../memory.ts'
import { fromLine, toLine } from '../transfer/line.ts'
import { type Base, digestOf, type Shared, versionOf } from './record.ts'

const LONGEST_HISTORY = 200

/** What has become of one memory in this clone since it was last sent. */
export interface Change {
  id: string
  /** Absent if it was forgotten. */
  memory?: Memory
  fingerprint: string
  version: string
  /** Its versions in the outbox, which a sync that was cut short may have delivered. */
  pending: string[]
  base?: Base
}

/**
 * The records to write for a change, that of its own id first. That one is written even if it
 * stays as it was, because its new number is what brings it back to the clone that differed.
 */
export function merge(mine: Change, theirs: Shared | undefined): Shared[] {
  if (!theirs) return mine.memory ? [succeed(undefined, mine)] : []
  if (theirs.history.includes(mine.version)) return [theirs]

  const seen = new Set([mine.base?.version, ...mine.pending])
  if (seen.has(versionOf(theirs))) return [succeed(theirs, mine)]

  // Two imports may both use the id "1" for memories that have nothing to do with each other.
  const hasSharedPast = theirs.history.some((version) => seen.has(version))
  const isSameMemory =
    hasSharedPast ||
    mine.fingerprint === theirs.fingerprint ||
    [mine, theirs].some(({ fingerprint }) => fingerprint.slice(0, 12) === mine.id)
  const { memory } = mine
  if (!memory) {
    const wasSavedAgain = hasSharedPast && mine.base?.digest === digestOf('')
    return [isSameMemory && !wasSavedAgain ? succeed(theirs, mine) : theirs]
  }
  if (!isSameMemory) return [theirs, keptApart(mine, memory)]
  if (theirs.body === null) return [theirs]

  const current = draftOf(theirs, memory.project)
  if (!current) return [succeed(theirs, mine)]
  const base = hasSharedPast ? mine.base : undefined
  return combine({ ...mine, memory, base }, theirs, current)
}

/** Both sides changed it. If both changed the text, the one that arrived first stands. */
function combine(mine: Change & { memory: Memory }, theirs: Shared, current: Draft): Shared[] {
  const { memory, base } = mine
  const isTheirsEdited = digestOf(current.text) !== base?.digest
  const isMineEdited = digestOf(memory.text) !== base?.digest
  const isRepinned = Boolean(memory.pinned) !== Boolean(base?.pinned)
  const combined: Memory = {
    ...memory,
    ...(isTheirsEdited && current),
    id: mine.id,
    pinned: isRepinned ? memory.pinned : current.pinned,
    supersededBy: current.supersededBy ?? memory.supersededBy,
  }
  const fingerprint = isTheirsEdited ? theirs.fingerprint : mine.fingerprint
  const record = succeed(theirs, { ...mine, memory: combined, fingerprint })
  // A version of its own, since it is not what either side has.
  record.history.push(newVersion())
  if (!isTheirsEdited || !isMineEdited || memory.text === current.text) return [record]
  const loser = keptApart(mine, { ...memory, pinned: undefined, supersededBy: mine.id })
  return [record, { ...loser, lost_to: mine.id }]
}

function succeed(earlier: Shared | undefined, change: Change): Shared {
  const { id, memory, fingerprint, version } = change
  return {
    type: 'memory',
    id,
    history: [...(earlier?.history.slice(-LONGEST_HISTORY) ?? []), version],
    body: memory ? bodyOf(memory) : null,
    fingerprint,
    lost_to: earlier?.lost_to ?? null,
  }
}

/** Under an id that comes from its text, so that a retry makes no second copy. */
function keptApart(change: Change, memory: Memory): Shared {
  const id = `${clip(memory.id, 400)}~${digestOf(memory.text).slice(0, 8)}`
  const copy = { ...memory, id, extra: { ...memory.extra, conflictsWith: memory.id } }
  return succeed(undefined, { ...change, id, memory: copy })
}

export function erased(record: Shared): Shared {
  return { ...record, body: null, history: [...record.history, newVersion()] }
}

export function bodyOf(memory: Memory): string {
  return JSON.stringify(toLine(memory))
}

/** Nothing if the body is no memory of this project. */
export function draftOf({ id, body }: Shared, project: string): Draft | undefined {
  try {
    const draft = fromLine(JSON.parse(body ?? ''), project)
    return draft.project === project && draft.id === id ? draft : undefined
  } catch {
    return undefined
  }
}

function newVersion(): string {
  return randomBytes(8).toString('hex')
}
