import { DAY_MS } from '../../core/time.ts'
import { idsOf } from '../../projects/index.ts'
import type { Database } from '../../store/database.ts'
import { deleteSessionKeys } from '../../store/state.ts'
import type { Schema, Store } from '../../store/store.ts'
import type { Home } from '../../system/home.ts'
import { areAlike, beginAlike, essenceOf } from './command-line.ts'
import { signatureOf } from './error-line.ts'

const MOST_KEPT = 200
const KEPT_MS = 90 * DAY_MS

const SCHEMA: Schema = {
  owner: 'known-errors',
  file: 'events.db',
  migrations: [
    `CREATE TABLE known_errors (
       id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, signature TEXT NOT NULL,
       command TEXT NOT NULL, error TEXT NOT NULL, fix TEXT NOT NULL, kind TEXT NOT NULL,
       sessions INTEGER NOT NULL, session TEXT NOT NULL, at INTEGER NOT NULL);
     CREATE INDEX known_errors_by_project ON known_errors (project, at)`,
  ],
}

export interface KnownError {
  id: number
  command: string
  error: string
  fix: string
  /** Whether the fix ran in place of the command, or made the same command work. */
  kind: 'instead' | 'first'
  /** How many sessions have met it. */
  sessions: number
  /** The latest of them, and when. */
  session: string
  at: number
}

type Failed = Pick<KnownError, 'command' | 'error'>
export type Fix = Pick<KnownError, 'fix' | 'kind'>

const COLUMNS = 'id, command, error, fix, kind, sessions, session, at'
const IS_IN_PROJECT = 'project IN (SELECT value FROM json_each(?1))'

/** One project's known errors. They are read under all of its ids, so a join moves nothing. */
export class KnownErrors {
  readonly #database: Database
  readonly #projectId: string
  readonly #projectIds: string

  constructor({ home, store, projectId }: { home: Home; store: Store; projectId: string }) {
    this.#database = store.open(SCHEMA)
    this.#projectId = projectId
    this.#projectIds = JSON.stringify(idsOf(home, projectId))
  }

  /** The most recently met first. */
  list(): KnownError[] {
    return this.#database.all(
      `SELECT ${COLUMNS} FROM known_errors WHERE ${IS_IN_PROJECT} AND at > ?2 ORDER BY at DESC`,
      this.#projectIds,
      Date.now() - KEPT_MS,
    )
  }

  /** The one with the same error from the same program, or from a like command. */
  find({ command, error }: Failed): KnownError | undefined {
    const same = this.#database.all<KnownError>(
      `SELECT ${COLUMNS} FROM known_errors
       WHERE ${IS_IN_PROJECT} AND at > ?2 AND signature = ?3 ORDER BY at DESC`,
      this.#projectIds,
      Date.now() - KEPT_MS,
      signatureOf(error),
    )
    return same.find(
      (known) => areAlike(known.command, command) || beginAlike(known.command, command),
    )
  }

  /** Returns its id. What worked this time replaces what worked before. */
  save(failed: Failed, { fix, kind }: Fix, session: string): number {
    const { command, error } = failed
    const known = this.find(failed)
    if (known) {
      const update = 'UPDATE known_errors SET command = ?, fix = ?, kind = ? WHERE id = ?'
      this.#database.run(update, command, fix, kind, known.id)
      return known.id
    }
    this.#database.run(
      `DELETE FROM known_errors WHERE at <= ?2 OR id IN (
         SELECT id FROM known_errors WHERE ${IS_IN_PROJECT} ORDER BY at DESC LIMIT -1 OFFSET ?3)`,
      this.#projectIds,
      Date.now() - KEPT_MS,
      MOST_KEPT - 1,
    )
    return this.#database.run(
      'INSERT INTO known_errors VALUES (NULL, ?, ?, ?, ?, ?, ?, 1, ?, ?)',
      this.#projectId,
      signatureOf(error),
      command,
      error,
      fix,
      kind,
      session,
      Date.now(),
    ).rowid
  }

  noteMet(id: number, session: string): void {
    this.#database.run(
      'UPDATE known_errors SET sessions = sessions + (session != ?1), session = ?1, at = ?2 WHERE id = ?3',
      session,
      Date.now(),
      id,
    )
  }

  forget(id: number): void {
    this.#database.run('DELETE FROM known_errors WHERE id = ?', id)
  }
}

/** Forgets the known errors that quote any of the texts, in all projects, and every open failure. */
export function forgetErrorsQuoting(store: Store, texts: readonly string[]): void {
  store.open(SCHEMA).run(
    `DELETE FROM known_errors WHERE EXISTS (
       SELECT 1 FROM json_each(?) WHERE instr(command, value) OR instr(error, value) OR instr(fix, value))`,
    JSON.stringify(texts.map((text) => essenceOf(text) || text)),
  )
  deleteSessionKeys(store, 'known-errors', 'open')
}
