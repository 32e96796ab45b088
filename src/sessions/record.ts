import type { EntryDetails } from '../core/entry.ts'
import { log } from '../store/log.ts'
import { retryWhileLocked } from '../store/retry.ts'
import { isBusy } from '../store/sqlite.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import type { Batch, NewEntry, Retention, Source } from './batch.ts'
import { type AnsweredEvent, describeEvent } from './describe.ts'
import { echoRemover, notePrivatePhrases } from './private-phrases.ts'
import { sanitizeEntry } from './sanitize.ts'
import { addToSpool, writeAfterSpool } from './spool.ts'

const LONGEST_WAIT_MS = 100
/** With the trail off, these are still needed to hold a turn's text and to erase it. */
const TURN_TYPES: readonly NewEntry['type'][] = ['PROMPT', 'REPLY', 'TURN_FAILED', 'CAPTURED']

export interface EventRecord extends AnsweredEvent {
  /** False after `belay off audit`. */
  keepsTrail: boolean
  retention: Retention
  /** From reading the payload to having the answer. */
  ms: number
  /** The characters of context in the answer. */
  contextLength: number
}

/** Records an event once it is answered. Throws if it can be neither written nor spooled. */
export async function recordEvent(home: Home, store: Store, record: EventRecord): Promise<void> {
  const { event, keepsTrail, keepsText, retention, ms, contextLength } = record
  if (!keepsTrail && !keepsText) return
  const { id, name, host, session, project, projectId, agent } = event
  const source = { id, name, host, session, project, projectId, agent }
  const at = Date.now()
  if ('prompt' in event && event.prompt) notePrivatePhrases(store, event, event.prompt)
  const described = describeEvent(record, echoRemover(store, event))
  const entries = described.entries.filter(({ type }) => keepsTrail || TURN_TYPES.includes(type))
  // Before a launch there is no session yet.
  const cost = name === 'pre-env' ? undefined : { ms, contextLength }
  await write(home, store, { ...described, source, at, entries, retention, cost })
}

/** Records what happened outside any hook's event: an MCP call, or a payload that is unreadable. */
export async function recordEntries(
  home: Home,
  store: Store,
  record: { source: Source; entries: readonly EntryDetails[]; retention: Retention; at?: number },
): Promise<void> {
  const { id, name, host, session, project, projectId, agent } = record.source
  await write(home, store, {
    source: { id, name, host, session, project, projectId, agent },
    at: record.at ?? Date.now(),
    entries: record.entries.flatMap(sanitizeEntry),
    retention: record.retention,
  })
}

/** Waits briefly for a lock, without blocking the thread, and then leaves the batch in the spool. */
async function write(home: Home, store: Store, batch: Batch): Promise<void> {
  if (batch.entries.length === 0) return
  try {
    await retryWhileLocked(LONGEST_WAIT_MS, () =>
      store.withoutWaiting(() => writeAfterSpool(store, [batch])),
    )
  } catch (error) {
    if (!isBusy(error)) throw error
    addToSpool(store, batch)
    const { host, session } = batch.source
    log(home, {
      kind: 'debug',
      text: 'events.db is locked, so an entry is spooled.',
      host,
      session,
    })
  }
}
