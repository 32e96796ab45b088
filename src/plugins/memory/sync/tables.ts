import type { Database } from '../../../store/database.ts'
import type { Schema, Store } from '../../../store/store.ts'
import { memoryDatabase } from '../tables.ts'

/**
 * Every write of a memory is an insert into `memories` or `tombstones`, so two triggers put
 * each one in the outbox, in the writer's own transaction. They call no function: that would need
 * a savepoint, at which the search index flushes. A third notes when somebody saves a text.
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

    // The two constants are the digests of no text and of `true`.
    `ALTER TABLE sync_links ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE sync_links ADD COLUMN receipt INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE sync_outbox DROP COLUMN version;
     ALTER TABLE sync_outbox ADD COLUMN saved_at TEXT;

     ALTER TABLE sync_bases ADD COLUMN base TEXT;
     UPDATE sync_bases SET base = json_patch('{}', json_object(
       'text', nullif(digest, 'e3b0c44298fc1c14'), 'pinned', iif(pinned, 'b5bea41b6c623f7c', NULL)));
     UPDATE sync_bases SET base = json_object(
       'history', json_array(version), 'digests', json(base),
       'confirmed', version, 'confirmedDigests', json(base));
     ALTER TABLE sync_bases DROP COLUMN version;
     ALTER TABLE sync_bases DROP COLUMN digest;
     ALTER TABLE sync_bases DROP COLUMN pinned;

     CREATE TRIGGER sync_saved AFTER UPDATE OF at ON memories WHEN NEW.kind != 'turn' BEGIN
       INSERT INTO sync_outbox (project, id, saved_at)
       SELECT project, NEW.id, strftime('%Y-%m-%dT%H:%M:%fZ') FROM sync_links
       WHERE project = NEW.project;
     END`,
  ],
}

export function syncDatabase(store: Store): Database {
  memoryDatabase(store)
  return store.open(SCHEMA)
}
