import type { Database } from '../../store/database.ts'
import { retryWhileLocked } from '../../store/retry.ts'
import type { Schema, Store } from '../../store/store.ts'

const LOCK_WAIT_MS = 5000

/**
 * `files` is each work tree as it was last seen, and `changes` is every difference between one
 * checkpoint and the next. A call owns a range of those. A path is relative to its tree's root,
 * unless it lies outside. A copy is written in the same transaction as the rows that name it.
 */
const SCHEMA: Schema = {
  owner: 'checkpoints',
  file: 'checkpoints.db',
  shrinks: true,
  migrations: [
    `CREATE TABLE trees (
       id INTEGER PRIMARY KEY AUTOINCREMENT, root TEXT NOT NULL UNIQUE, fingerprint TEXT,
       revision INTEGER NOT NULL DEFAULT 0, used_at INTEGER NOT NULL, reviewed_at INTEGER,
       too_large_at INTEGER, refs TEXT, refs_stamp TEXT);

     CREATE TABLE files (
       tree INTEGER, path TEXT, mode INTEGER NOT NULL, content TEXT NOT NULL, ctimeMs REAL,
       size REAL, ino REAL, isSettled INTEGER, isOutside INTEGER, PRIMARY KEY (tree, path))
       WITHOUT ROWID;
     CREATE INDEX files_outside ON files (tree) WHERE isOutside;
     CREATE INDEX files_by_content ON files (content);

     CREATE TABLE copies (content TEXT PRIMARY KEY, bytes BLOB NOT NULL);

     CREATE TABLE changes (
       seq INTEGER PRIMARY KEY AUTOINCREMENT, tree INTEGER NOT NULL, at INTEGER NOT NULL,
       path TEXT NOT NULL, old_mode INTEGER, old_content TEXT, new_mode INTEGER, new_content TEXT);
     CREATE INDEX changes_by_path ON changes (tree, path);
     CREATE INDEX changes_by_old ON changes (old_content);
     CREATE INDEX changes_by_new ON changes (new_content);

     CREATE TABLE calls (
       id INTEGER PRIMARY KEY AUTOINCREMENT, tree INTEGER NOT NULL, at INTEGER NOT NULL,
       kind TEXT NOT NULL, host TEXT, session TEXT, request TEXT, key TEXT, tool TEXT,
       isWholeTree INTEGER NOT NULL, paths TEXT NOT NULL, afterSeq INTEGER NOT NULL,
       lastSeq INTEGER, isFinished INTEGER NOT NULL DEFAULT 0, undoneBy INTEGER,
       UNIQUE (host, session, request));
     CREATE INDEX calls_by_start ON calls (afterSeq);
     CREATE INDEX calls_by_end ON calls (tree, lastSeq);
     CREATE INDEX calls_unfinished ON calls (host, session) WHERE NOT isFinished`,

    `DROP INDEX calls_by_end;
     CREATE INDEX calls_by_end ON calls (tree, lastSeq, afterSeq);
     CREATE INDEX calls_undone ON calls (undoneBy) WHERE undoneBy IS NOT NULL`,

    `ALTER TABLE calls ADD COLUMN namesAll INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE calls ADD COLUMN endedAt INTEGER;
     ALTER TABLE calls ADD COLUMN doubtful TEXT NOT NULL DEFAULT '[]'`,
  ],
}

export function openCheckpoints(store: Store): Promise<Database> {
  return retryWhileLocked(LOCK_WAIT_MS, () => store.open(SCHEMA))
}

/** A transaction that waits for the lock without blocking the thread. */
export function write<Result>(database: Database, work: () => Result): Promise<Result> {
  return retryWhileLocked(LOCK_WAIT_MS, () => database.transaction(work))
}
