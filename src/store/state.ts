import type { State, States } from '../core/hook-context.ts'
import type { Json } from '../core/json.ts'
import { DAY_MS, MINUTE_MS } from '../core/time.ts'
import type { Database } from './database.ts'
import type { Schema, Store } from './store.ts'

const LARGEST_VALUE = 1024 * 1024
const JOURNAL_MS = 10 * MINUTE_MS
export const SESSION_MS = 30 * DAY_MS
const WRITES_BETWEEN_SWEEPS = 256

/**
 * Every write is journalled under its event's id. An event that runs again, after a kill or
 * through a second registration, replays its journal: it sees what it saw, and writes nothing twice.
 */
export const STATE_SCHEMA: Schema = {
  owner: 'state',
  file: 'events.db',
  migrations: [
    `CREATE TABLE state (slot TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) WITHOUT ROWID;
     CREATE TABLE state_journal (write TEXT UNIQUE, before TEXT, after TEXT, at INTEGER NOT NULL)`,
    // Before there was project state, reminders kept a project's path in a key of the user's.
    `UPDATE state SET slot = json_array('reminders', substr(slot ->> 1, 10), 'declined')
     WHERE slot LIKE '["reminders","declined %'`,
    // Passes were once the guard's own.
    `UPDATE state SET slot = '["belay","stops"]' WHERE slot = '["guard","stops"]';
     DELETE FROM state_journal WHERE write LIKE '%["guard","stops"]'`,
  ],
}

export interface StateOptions {
  store: Store
  event: { id: string; host: string; session: string; projectId: string }
  plugin: string
  /** Keeps writes in memory. */
  dryRun?: boolean
  /** Told when the store fails. Unless it throws, the event goes on with its state in memory. */
  onError: (error: unknown) => void
}

type Stored = string | null
type Change = (current: Stored) => Stored

export function stateFor(options: StateOptions): States {
  const { plugin, event } = options
  const session = new JournalledState(options, [plugin, event.host, event.session], SESSION_MS)
  const sessions = new Map([[`${event.host} ${event.session}`, session]])
  return {
    session,
    project: new JournalledState(options, [plugin, event.projectId]),
    user: new JournalledState(options, [plugin]),
    ofSession(host, id) {
      // Each counts its own writes for the journal, so a session must have only one.
      const key = `${host} ${id}`
      const state =
        sessions.get(key) ?? new JournalledState(options, [plugin, host, id], SESSION_MS)
      sessions.set(key, state)
      return state
    },
  }
}

class JournalledState implements State {
  readonly #options: StateOptions
  readonly #scope: string[]
  readonly #lifetime: number | undefined
  readonly #written = new Map<string, { value: Stored; times: number }>()

  constructor(options: StateOptions, scope: string[], lifetime?: number) {
    this.#options = options
    this.#scope = scope
    this.#lifetime = lifetime
  }

  get<Value extends Json>(key: string): Value | undefined {
    return decodeValue(this.#read(key))
  }

  set(key: string, value: Json): void {
    this.#write(key, () => encodeValue(value))
  }

  delete(key: string): void {
    this.#write(key, () => null)
  }

  update<Value extends Json>(key: string, change: (current: Value | undefined) => Value): Value {
    return JSON.parse(
      this.#write(key, (current) => encodeValue(change(decodeValue(current)))) ?? 'null',
    )
  }

  #read(key: string): Stored {
    const written = this.#written.get(key)
    if (written) return written.value
    return this.#try((database) => this.#look(database, key).before) ?? null
  }

  #write(key: string, change: Change): Stored {
    const value = this.#commit(key, change)
    this.#written.set(key, { value, times: (this.#written.get(key)?.times ?? 0) + 1 })
    return value
  }

  /** Compare and swap: `change` is a plugin's code, and must not run while the lock is held. */
  #commit(key: string, change: Change): Stored {
    while (!this.#options.dryRun) {
      const seen = this.#try((database) => this.#look(database, key))
      if (!seen) break
      if (seen.isReplay) return seen.after
      const after = change(seen.before)
      const isDone = this.#try((database) => this.#swap(database, key, seen.before, after))
      if (isDone !== false) return after
    }
    return change(this.#read(key))
  }

  #swap(database: Database, key: string, before: Stored, after: Stored): boolean {
    return database.transaction(() => {
      const now = this.#look(database, key)
      if (now.isReplay || now.before !== before) return false
      const at = Date.now()
      const expires = this.#lifetime ? at + this.#lifetime : null
      const slot = this.#slot(key)
      if (after === null) database.run('DELETE FROM state WHERE slot = ?', slot)
      else database.run('INSERT OR REPLACE INTO state VALUES (?, ?, ?)', slot, after, expires)
      const journal = 'INSERT INTO state_journal VALUES (?, ?, ?, ?)'
      const { rowid } = database.run(journal, this.#nextWrite(key), before, after, at)
      if (rowid % WRITES_BETWEEN_SWEEPS === 0) sweepJournal(database, at)
      return true
    })
  }

  #look(database: Database, key: string): { before: Stored; after: Stored; isReplay: number } {
    const row = database.get<{ before: Stored; after: Stored; isReplay: number }>(
      `SELECT before, after, 1 AS isReplay FROM state_journal WHERE write = ?
       UNION ALL SELECT value, NULL, 0 FROM state WHERE slot = ?`,
      this.#nextWrite(key),
      this.#slot(key),
    )
    return row ?? { before: null, after: null, isReplay: 0 }
  }

  #slot(key: string): string {
    return JSON.stringify([...this.#scope, key])
  }

  #nextWrite(key: string): string {
    return `${this.#options.event.id} ${this.#written.get(key)?.times ?? 0} ${this.#slot(key)}`
  }

  #try<Result>(work: (database: Database) => Result): Result | undefined {
    try {
      return work(this.#options.store.open(STATE_SCHEMA))
    } catch (error) {
      this.#options.onError(error)
      return undefined
    }
  }
}

export function encodeValue(value: Json): Stored {
  const json: string | undefined = JSON.stringify(value)
  if (json && json.length > LARGEST_VALUE) throw new Error('a state value may be 1 MiB at most')
  return json ?? null
}

export function decodeValue<Value>(stored: Stored): Value | undefined {
  return stored === null ? undefined : JSON.parse(stored)
}

function sweepJournal(database: Database, now: number): void {
  database.run(
    `DELETE FROM state_journal
     WHERE at < ? AND rowid IN (SELECT rowid FROM state_journal ORDER BY rowid LIMIT ?)`,
    now - JOURNAL_MS,
    WRITES_BETWEEN_SWEEPS * 2,
  )
}

/** Forgets the state of sessions that have not written it for 30 days. */
export function sweepSessions(store: Store): void {
  store.open(STATE_SCHEMA).run('DELETE FROM state WHERE expires < ?', Date.now())
}

/** Deletes a plugin's session keys that start with a prefix, in every session and in the journal. */
export function deleteSessionKeys(store: Store, plugin: string, prefix: string): void {
  const database = store.open(STATE_SCHEMA)
  const slot = `%${JSON.stringify([plugin]).slice(0, -1)},%"${prefix}%`
  database.run('DELETE FROM state WHERE slot LIKE ?', slot)
  database.run('DELETE FROM state_journal WHERE write LIKE ?', slot)
}
