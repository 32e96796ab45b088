import type { Database } from '../store/database.ts'
import type { Schema, Store } from '../store/store.ts'

/**
 * The hashed part of the record: the details of each entry that is in the audit trail. `project` is
 * the project's id. `audit_ends` holds both ends of the chain, so that a cut at either is noticed.
 */
export const TRAIL: Schema = {
  owner: 'audit',
  file: 'events.db',
  migrations: [
    `CREATE TABLE audit (
       seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, type TEXT NOT NULL, host TEXT NOT NULL,
       session TEXT NOT NULL, project TEXT NOT NULL, request TEXT NOT NULL, details TEXT NOT NULL,
       hash TEXT NOT NULL);
     CREATE INDEX audit_by_session ON audit (session, request);
     CREATE INDEX audit_by_project ON audit (project, seq, at, host);
     CREATE INDEX audit_notable ON audit (type, project) WHERE type != 'ACTION';
     CREATE TABLE audit_ends (
       pruned_seq INTEGER, pruned_hash TEXT, last_seq INTEGER, last_hash TEXT);
     INSERT INTO audit_ends VALUES (0, '', 0, '')`,

    // This may run during a tool call, so it indexes nothing. `trail-search.ts` catches up.
    `CREATE VIRTUAL TABLE audit_text USING fts5(
       text, content = '', contentless_delete = 1, detail = none,
       tokenize = 'trigram case_sensitive 1')`,
  ],
}

export const RECORD: Schema = {
  owner: 'activity',
  file: 'events.db',
  migrations: [
    `CREATE TABLE sessions (
       host TEXT, session TEXT, project TEXT NOT NULL, started INTEGER NOT NULL, last INTEGER NOT NULL,
       prompts INTEGER NOT NULL, PRIMARY KEY (host, session)) WITHOUT ROWID;
     CREATE INDEX sessions_by_time ON sessions (last);
     CREATE TABLE moments (
       at INTEGER NOT NULL, host TEXT NOT NULL, session TEXT NOT NULL, request TEXT NOT NULL,
       event TEXT NOT NULL, agent TEXT, ms REAL NOT NULL, context INTEGER NOT NULL,
       UNIQUE (session, request));
     CREATE TABLE days (day TEXT, host TEXT, context INTEGER NOT NULL, PRIMARY KEY (day, host))`,

    // This may run during a tool call, so it reads no entry. `version-1.ts` does that on demand.
    `ALTER TABLE sessions RENAME TO old_sessions;
     CREATE TABLE sessions (
       id INTEGER PRIMARY KEY, host TEXT NOT NULL, session TEXT NOT NULL, project TEXT,
       started INTEGER NOT NULL, last INTEGER NOT NULL, turns INTEGER NOT NULL DEFAULT 0,
       is_in_turn INTEGER NOT NULL DEFAULT 0, v1_last_seq INTEGER, UNIQUE (host, session));
     INSERT INTO sessions (host, session, project, started, last, turns, v1_last_seq)
       SELECT host, session, project, started, last, prompts, (SELECT last_seq FROM audit_ends)
       FROM old_sessions;
     DROP TABLE old_sessions;
     CREATE INDEX sessions_by_time ON sessions (last);

     CREATE TABLE entries (
       seq INTEGER PRIMARY KEY AUTOINCREMENT, session_id INTEGER NOT NULL, turn INTEGER NOT NULL,
       at INTEGER NOT NULL, type TEXT NOT NULL, request TEXT NOT NULL, trail_seq INTEGER,
       call INTEGER, call_key TEXT, ms REAL, details TEXT, text TEXT);
     CREATE INDEX entries_by_session ON entries (session_id);
     CREATE INDEX entries_by_request ON entries (session_id, request);
     CREATE INDEX entries_by_turn ON entries (session_id, turn)
       WHERE type IN ('PROMPT', 'REPLY', 'TURN_FAILED', 'CAPTURED');
     CREATE INDEX entries_by_memory ON entries (details ->> '$.memories[0]') WHERE type = 'CAPTURED';
     CREATE INDEX entries_awaiting_result ON entries (session_id, call_key) WHERE call_key IS NOT NULL`,

    // An entry has a `project` only if its session began in another one.
    `ALTER TABLE entries ADD COLUMN project TEXT;
     CREATE INDEX entries_elsewhere ON entries (project, session_id) WHERE project IS NOT NULL;
     DROP TABLE days;
     CREATE TABLE days (
       day TEXT, project TEXT, host TEXT, context INTEGER NOT NULL, PRIMARY KEY (day, project, host))`,
  ],
}

/** SQLite uses the partial index `entries_by_turn` only for a query that repeats its condition. */
export const IS_PART_OF_TURN = "type IN ('PROMPT', 'REPLY', 'TURN_FAILED', 'CAPTURED')"

/** A query that uses these two takes a project's ids as `?1` and the session's id as `?2`. */
export const PROJECT_IDS = '(SELECT value FROM json_each(?1))'
/** Whether an entry is of that session and that project. With null for the ids, of any project. */
export const IS_IN_PART = `session_id = ?2 AND (?1 IS NULL
  OR coalesce(project, (SELECT project FROM sessions WHERE id = ?2)) IN ${PROJECT_IDS})`

/** Each entry with its details, which are stored once: in the trail, if it is in the trail. */
export const ENTRIES_WITH_DETAILS = `(
  SELECT entries.seq, session_id, turn, entries.at, entries.type, entries.request, call, text,
    call_key, entries.project, audit.type AS trail_type,
    coalesce(entries.details, audit.details) AS details
  FROM entries LEFT JOIN audit ON audit.seq = trail_seq)`

export interface SessionRow {
  id: number
  /** The id of the project that it began in. Null until a hook's event has named one. */
  project: string | null
  turns: number
  /** Whether a prompt has been sent and its reply has not come. */
  is_in_turn: number
  /** For a version 1 session that has yet to be converted, where the version 1 trail ends. */
  v1_last_seq: number | null
}

export function recordDatabase(store: Store): Database {
  store.open(TRAIL)
  return store.open(RECORD)
}
