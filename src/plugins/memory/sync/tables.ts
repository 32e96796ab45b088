import type { Database } from '../../../store/database.ts'
import type { Schema, Store } from '../../../store/store.ts'
import { memoryDatabase } from '../tables.ts'

/**
 * Every write of a memory is an insert into `memories` or `tombstones`, so these two triggers
 * put each one in the outbox, in the writer's own transaction. They call no function: that would
 * need a savepoint, at which the search index flushes. So a version is given only when sending.
 */
const SCHEMA: Schema = {
  owner: 'sync',
  file: 'memory.db',
  migrations: [
    `CREATE TABLE sync_links (
       project TEXT PRIMARY KEY, remote TEXT NOT NULL, author TEXT NOT NULL,
       turns INTEGER NOT NULL, audit INTEGER NOT NULL,
       epoch TEXT, pulled INTEGER NOT NULL DEFAULT 0, audit_pushed INTEGER NOT NULL DEFAULT 0,
       has_traces INTEGER NOT NULL DEFAULT 0, refused INTEGER NOT NULL DEFAULT 0,
       synced_at TEXT, failure TEXT);

     CREATE TABLE sync_outbox (
       seq INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, id TEXT NOT NULL,
       version TEXT);
     CREATE INDEX sync_outbox_by_id ON sync_outbox (project, id);

     CREATE TABLE sync_bases (
       project TEXT NOT NULL, id TEXT NOT NULL,
       version TEXT NOT NULL, digest TEXT NOT NULL, pinned INTEGER NOT NULL,
       PRIMARY KEY (project, id)) WITHOUT ROWID;

     CREATE TABLE sync_audit (
       project TEXT NOT NULL, id TEXT NOT NULL, at TEXT NOT NULL, entry TEXT NOT NULL,
       UNIQUE (project, id));
     CREATE INDEX sync_audit_by_time ON sync_audit (project, at);

     CREATE TRIGGER sync_written AFTER INSERT ON memories BEGIN
       INSERT INTO sync_outbox (project, id)
       SELECT project, NEW.id FROM sync_links
       WHERE project = NEW.project AND (turns OR NEW.kind != 'turn'
         OR EXISTS (SELECT 1 FROM sync_bases WHERE project = NEW.project AND id = NEW.id));
     END;
     CREATE TRIGGER sync_forgotten AFTER INSERT ON tombstones BEGIN
       INSERT INTO sync_outbox (project, id)
       SELECT project, NEW.id FROM sync_links WHERE project = NEW.project;
     END`,
  ],
}

export function syncDatabase(store: Store): Database {
  memoryDatabase(store)
  return store.open(SCHEMA)
}
