import type { SessionEntry, SessionKey } from '../../core/sessions.ts'
import { clip } from '../../core/text.ts'
import { findStatus } from '../../plugins/identity/accounts.ts'
import type { Memories } from '../../plugins/memory/memories.ts'
import type { TurnText } from '../../plugins/memory/memory.ts'
import { readEntries } from '../../sessions/read.ts'
import { openRecord } from '../../sessions/spool.ts'
import type { Store } from '../../store/store.ts'
import type { Step, Timeline } from '../shapes.ts'
import { describeMention } from './mention.ts'
import { readTurnTexts } from './turn-text.ts'

const ENTRIES_IN_PAGE = 200
const LONGEST_TEXT = 1200
/** A call is shown by its result or its verdict. */
const HIDDEN: readonly SessionEntry['type'][] = ['CALL', 'CAPTURED', 'MOVED']

/** The latest steps of one session, or those before a cursor. */
export function timeline(
  store: Store,
  memories: Memories,
  { before, ...key }: SessionKey & { before?: number },
): Timeline {
  const database = openRecord(store)
  const read = readEntries(database, key, { before, limit: ENTRIES_IN_PAGE + 1 })
  const entries = read.slice(-ENTRIES_IN_PAGE)
  const turns = readTurnTexts(database, memories, key, entries)

  function toStep({ text: ownText, ...entry }: SessionEntry): Step {
    const turn = entry.agent ? undefined : turns.get(entry.turn)
    const text = ownText ?? findText(store, entry, turn)
    const prompt = entry.event === 'prompt' ? turn?.prompt : undefined
    const mentions = (entry.memories ?? []).map((id) => describeMention(memories, id, prompt))
    return { ...entry, text: text && clip(text, LONGEST_TEXT), mentions }
  }

  return {
    steps: entries.filter(({ type }) => !HIDDEN.includes(type)).map(toStep),
    earlier: read.length > entries.length ? entries[0]?.cursor : undefined,
  }
}

/** The words of a step for which the record holds none. */
function findText(store: Store, entry: SessionEntry, turn?: TurnText): string | undefined {
  if (entry.identity) return findStatus(store, entry.identity)?.text
  if (entry.type === 'PROMPT' && entry.status !== 'blocked') return turn?.prompt
  return entry.type === 'REPLY' ? turn?.reply : undefined
}
