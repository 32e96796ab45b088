// A built plugin's state, as one JSON file for each scope, since Node 20 has no SQLite.
import { createHash } from 'node:crypto'
import {
  closeSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCodeOf, messageOf } from '../../core/errors.ts'
import type { EventBase } from '../../core/events.ts'
import type { State, States } from '../../core/hook-context.ts'
import type { Json } from '../../core/json.ts'
import { decodeValue, encodeValue, SESSION_MS } from '../../store/state.ts'
import { entriesIn, makePrivateDirectory, PRIVATE_FILE, tryStat } from '../../system/files.ts'

/** A lock is held for one read and one write, so the holder of an older one has died. */
const STALE_LOCK_MS = 3000
const LONGEST_FILE_NAME = 200

type Report = (warning: string) => void

export function statesIn(
  folder: string,
  event: Pick<EventBase, 'host' | 'session' | 'projectId'>,
  report: Report,
): States {
  const stateAt = (scope: string, name: string): State =>
    new FileState(join(folder, scope, fileNameOf(name)), report)
  const ofSession = (host: string, id: string): State => stateAt('sessions', `${host} ${id}`)
  return {
    session: ofSession(event.host, event.session),
    project: stateAt('projects', event.projectId),
    user: stateAt('.', 'user'),
    ofSession,
  }
}

/** Forgets the state of sessions that have not written it for 30 days. */
export function sweepSessions(folder: string): void {
  for (const { name } of entriesIn(join(folder, 'sessions'))) {
    const path = join(folder, 'sessions', name)
    if (ageOf(path) > SESSION_MS) rmSync(path, { force: true })
  }
}

/** Only a long name is hashed, because loading the hash takes a tenth of a hook's time. */
function fileNameOf(name: string): string {
  const plain = name.replace(/[^a-z\d-]/g, (character) => `_${character.charCodeAt(0)}.`)
  if (plain.length <= LONGEST_FILE_NAME) return `${plain}.json`
  return `${createHash('sha256').update(name).digest('hex')}.json`
}

function ageOf(path: string): number {
  return Date.now() - (tryStat(path)?.mtimeMs ?? Date.now())
}

class FileState implements State {
  readonly #path: string
  readonly #report: Report
  /** Set once the file has failed. The event then goes on with its state in memory. */
  #fallback: Map<string, string | null> | undefined

  constructor(path: string, report: Report) {
    this.#path = path
    this.#report = report
  }

  get<Value extends Json>(key: string): Value | undefined {
    return decodeValue(this.#read(key))
  }

  set(key: string, value: Json): void {
    this.update(key, () => value)
  }

  delete(key: string): void {
    this.#write(key, () => null)
  }

  update<Value extends Json>(key: string, change: (current: Value | undefined) => Value): Value {
    const stored = this.#write(key, (current) => encodeValue(change(decodeValue(current))))
    return JSON.parse(stored ?? 'null')
  }

  #read(key: string): string | null {
    return (this.#try(() => this.#load()) ?? this.#fallback)?.get(key) ?? null
  }

  /** Compare and swap: `change` is a plugin's code, and must not run while the lock is held. */
  #write(key: string, change: (current: string | null) => string | null): string | null {
    for (;;) {
      const before = this.#read(key)
      const after = change(before)
      if (after === null && before === null) return null
      if (this.#try(() => this.#swap(key, before, after)) === false) continue
      this.#fallback?.set(key, after)
      return after
    }
  }

  /** As in git, the lock file is also the draft, so one rename both commits and unlocks. */
  #swap(key: string, before: string | null, after: string | null): boolean {
    const lock = `${this.#path}.lock`
    const descriptor = acquire(lock)
    let isSwapped = false
    try {
      const values = this.#load()
      if ((values.get(key) ?? null) !== before) return false
      if (after === null) values.delete(key)
      else values.set(key, after)
      // Not flushed, which could take longer than all the rest of the hook.
      writeFileSync(descriptor, JSON.stringify([...values]))
      renameSync(lock, this.#path)
      isSwapped = true
      return true
    } finally {
      closeSync(descriptor)
      if (!isSwapped) rmSync(lock, { force: true })
    }
  }

  /** The file is usually absent, and a power cut can leave it empty. */
  #load(): Map<string, string> {
    if (!statSync(this.#path, { throwIfNoEntry: false })?.size) return new Map()
    return new Map(JSON.parse(readFileSync(this.#path, 'utf8')))
  }

  #try<Result>(work: () => Result): Result | undefined {
    try {
      return this.#fallback ? undefined : work()
    } catch (error) {
      this.#fallback = new Map()
      this.#report(`state could not be kept in ${this.#path}: ${messageOf(error)}`)
      return undefined
    }
  }
}

function acquire(lock: string): number {
  makePrivateDirectory(dirname(lock))
  for (;;) {
    try {
      return openSync(lock, 'wx', PRIVATE_FILE)
    } catch (error) {
      if (errorCodeOf(error) !== 'EEXIST') throw error
    }
    if (Math.abs(ageOf(lock)) > STALE_LOCK_MS) rmSync(lock, { force: true })
    // State is synchronous, so this pause must be too.
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
  }
}
