import type { Memory } from '../../../core/memory.ts'
import { clip } from '../../../core/text.ts'
import { digest } from '../fields.ts'
import { caseless, defaultId, fingerprintOf, isSameText } from '../fingerprint.ts'
import type { Base } from './base.ts'
import {
  extend,
  firstVersion,
  formatHistory,
  type History,
  has,
  isFull,
  lastTime,
  latestId,
  mayHaveChanged,
  missingFrom,
  newVersion,
  originOf,
  parseHistory,
  timeAfter,
} from './history.ts'
import { changedParts, digestParts, PARTS, type Part, withParts } from './parts.ts'
import { bodyOf, memoryOf, type Shared } from './record.ts'

/** What somebody would have to type again, and so is kept when it loses. */
const WORTH_KEEPING: readonly Part[] = ['text', 'kind', 'severity', 'when']

/** One side's copy of a memory. */
interface Copy {
  id: string
  /** Absent if it was forgotten. */
  memory?: Memory
  fingerprint: string
  history: History
}

export interface Change extends Copy, Base {
  /** Whether somebody has saved this text since the last sync. */
  wasSaved: boolean
}

export interface Outcome {
  /** What the database is to have under this id. */
  record?: Shared
  /** What lost to a concurrent edit. */
  loser?: Shared
  /** The change under another id, since an unrelated memory has its own. */
  moved?: Change
}

/** The versions that only one side has. */
interface Divergence {
  mine: History
  /** Those of mine that the database once had, and lost in a restore. */
  lost: History
  theirs: History
}

export function merge(mine: Change, record: Shared | undefined, project: string): Outcome {
  if (!record) {
    const wasNeverShared = !mine.memory && mine.history.length === 1 && !mine.confirmed
    return wasNeverShared ? {} : { record: recordOf(mine) }
  }
  const theirs = copyOf(record, project)
  if (has(theirs.history, latestId(mine.history))) return { record }
  if (!isSameMemory(mine, theirs)) return { record, moved: moved(mine) }

  const only = diverge(mine, theirs)
  if (only.mine.length === 0) return { record }
  const isUnreadable = record.body !== null && !theirs.memory
  if (only.theirs.length === 0 || isUnreadable) {
    const history = extend(theirs.history, ...only.mine)
    return { record: recordOf({ ...mine, history }, record.lost_to) }
  }

  const { copy, taken, loser } = resolve(mine, theirs, only)
  // A change that gave way to one of theirs must not count when this is merged again.
  const stands = (part: Part): boolean => taken.includes(part) || !mayHaveChanged(only.theirs, part)
  const added = only.mine.map((version) => ({
    ...version,
    parts: version.parts?.filter(stands),
  }))
  // The result has a version of its own, since it is not what either side has.
  const history = extend(theirs.history, ...added, newVersion())
  return {
    record: recordOf({ ...copy, history }, record.lost_to),
    loser: loser && loserOf(loser, history),
  }
}

function diverge(mine: Change, theirs: Copy): Divergence {
  const end = mine.history.findIndex(({ id }) => id === mine.confirmed) + 1
  const lost = missingFrom(theirs.history, mine.history.slice(0, end))
  const unsent = mine.history.slice(end).filter(({ id }) => !has(theirs.history, id))
  const isFarBehind = isFull(theirs.history) && !sharePast(mine, theirs)
  return {
    mine: [...lost, ...unsent],
    lost,
    theirs: isFarBehind ? theirs.history : missingFrom(mine.history, theirs.history),
  }
}

interface Resolution {
  copy: Copy
  /** The parts that come from this clone. */
  taken: readonly Part[]
  loser?: Memory
}

/** Both sides have changed it. Forgetting wins over an edit, and loses to a later save. */
function resolve(mine: Change, theirs: Copy, only: Divergence): Resolution {
  // The first release did not say when it forgot, so only a save since the last sync is later.
  const isForgottenUndated = ({ memory }: Copy, versions: History): boolean =>
    !memory && versions.some(({ parts }) => !parts)
  const isMineForgotten =
    lastTime(only.theirs, 'forgottenAt') > lastTime(mine.history, 'savedAt') ||
    (isForgottenUndated(theirs, only.theirs) && !mine.wasSaved)
  const isTheirsForgotten =
    lastTime(only.mine, 'forgottenAt') > lastTime(theirs.history, 'savedAt') ||
    isForgottenUndated(mine, only.mine)

  const ours = isMineForgotten ? undefined : mine.memory
  const other = isTheirsForgotten ? undefined : theirs.memory
  if (ours && other) return combine(mine, ours, other, only)
  const isMineKept = ours || (!other && !mine.memory)
  return isMineKept ? { copy: mine, taken: PARTS } : { copy: theirs, taken: [] }
}

/** Where both changed one part, the change that reached the database first stands. */
function combine(mine: Change, ours: Memory, other: Memory, only: Divergence): Resolution {
  const digests = digestParts(other)
  const differing = changedParts(digestParts(ours), digests)
  const changed = differing.filter((part) => mayHaveChanged(only.mine, part))
  const disputed = changed.filter(
    (part) => mayHaveChanged(only.theirs, part) && digests[part] !== mine.confirmedDigests[part],
  )
  const yielded = disputed.filter((part) => !mayHaveChanged(only.lost, part))
  const taken = changed.filter((part) => !yielded.includes(part))

  const memory = withParts(other, ours, taken)
  const copy = { ...mine, memory, fingerprint: fingerprintOf(memory) }
  if (!disputed.some((part) => WORTH_KEEPING.includes(part))) return { copy, taken }
  const overruled = disputed.filter((part) => !yielded.includes(part))
  return { copy, taken, loser: withParts(withParts(memory, ours, yielded), other, overruled) }
}

/** Two imports may both use the id "1" for memories that have nothing to do with each other. */
function isSameMemory(mine: Change, theirs: Copy): boolean {
  if (sharePast(mine, theirs) || originOf(mine.history) === originOf(theirs.history)) return true
  if (mine.confirmed && [mine, theirs].some(({ history }) => isFull(history))) return true
  // Texts that differ only in case get the same id, and are two notes.
  if (caseless(mine.fingerprint) === caseless(theirs.fingerprint)) {
    return isSameText(mine.fingerprint, theirs.fingerprint)
  }
  return [mine, theirs].some(({ fingerprint }) => defaultId(fingerprint) === mine.id)
}

function sharePast(mine: Copy, theirs: Copy): boolean {
  return mine.history.some(({ id }) => has(theirs.history, id))
}

/** Every clone that has this memory moves it to the same id. */
function moved(change: Change): Change {
  const id = idBeside(change.id, originOf(change.history))
  return { ...change, id, memory: change.memory && renamed(change.memory, id) }
}

/** Under an id that comes from what it says, so that a second merge makes no second copy. */
function loserOf(loser: Memory, winnersHistory: History): Shared {
  const { text, kind, severity, when } = loser
  const id = idBeside(loser.id, digest(JSON.stringify([text, kind, severity, when])))
  const memory = { ...renamed(loser, id), pinned: undefined, supersededBy: loser.id }
  const savedAt = timeAfter(winnersHistory, Date.now())
  const history = [firstVersion(text, { savedAt })]
  return recordOf({ id, memory, history, fingerprint: fingerprintOf(memory) })
}

function idBeside(id: string, hash = ''): string {
  return `${clip(id, 400)}~${hash.slice(0, 8)}`
}

function renamed(memory: Memory, id: string): Memory {
  return { ...memory, id, extra: { ...memory.extra, conflictsWith: memory.id } }
}

function copyOf(record: Shared, project: string): Copy {
  const memory = memoryOf(record, project)
  const fingerprint = memory ? fingerprintOf(memory) : record.fingerprint
  return { id: record.id, memory, fingerprint, history: parseHistory(record.history) }
}

function recordOf({ id, memory, fingerprint, history }: Copy, lostTo?: string | null): Shared {
  const winner = memory?.supersededBy
  const isLoser = winner !== undefined && winner === memory?.extra?.conflictsWith
  return {
    type: 'memory',
    id,
    history: formatHistory(history),
    body: memory ? bodyOf(memory) : null,
    fingerprint,
    lost_to: lostTo ?? (isLoser ? winner : null),
  }
}
