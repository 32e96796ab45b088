import type { Database } from '../../store/database.ts'
import type { Schema, Store } from '../../store/store.ts'
import { USER_WIDE } from './memory.ts'
import { INDEX_SCHEMA } from './search/index.ts'

const SCHEMA: Schema = {
  owner: 'memory',
  file: 'memory.db',
  migrations: [
    `CREATE TABLE memories (
       seq INTEGER PRIMARY KEY AUTOINCREMENT,
       project TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, at TEXT NOT NULL,
       session TEXT, pinned INTEGER NOT NULL, superseded_by TEXT, fingerprint TEXT NOT NULL,
       details TEXT NOT NULL, text TEXT NOT NULL,
       UNIQUE (project, id));
     CREATE INDEX memories_by_time ON memories (project, at);
     CREATE INDEX memories_by_text ON memories (project, fingerprint);
     CREATE INDEX memories_by_session ON memories (session, project);
     CREATE INDEX memories_saved ON memories (project, kind, at) WHERE kind != 'turn';
     CREATE INDEX memories_pinned ON memories (project, at) WHERE pinned;

     CREATE TABLE tombstones (
       project TEXT NOT NULL, id TEXT NOT NULL, fingerprint TEXT NOT NULL, at TEXT NOT NULL,
       PRIMARY KEY (project, id)) WITHOUT ROWID;
     CREATE INDEX tombstones_by_text ON tombstones (project, fingerprint);

     CREATE TABLE open_turns (
       session TEXT PRIMARY KEY, turn TEXT, prompt TEXT NOT NULL, at INTEGER NOT NULL)`,

    `ALTER TABLE open_turns ADD COLUMN earlier_prompts TEXT NOT NULL DEFAULT '[]'`,

    // When the text of the memory with this `seq` last changed on this machine.
    'CREATE TABLE rewordings (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL)',

    'CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by IS NOT NULL',

    `ALTER TABLE open_turns ADD COLUMN details TEXT NOT NULL DEFAULT '{}'`,
  ],
}

export function memoryDatabase(store: Store): Database {
  store.open(SCHEMA)
  return store.open(INDEX_SCHEMA)
}

/** Changes with every write to the memories, by this process or another. */
export function memoryRevision(store: Store): string {
  return revisionOf(memoryDatabase(store))
}

export function revisionOf(database: Database): string {
  return JSON.stringify(database.get('SELECT total_changes(), * FROM pragma_data_version'))
}

/** The ids of the projects that have memories. */
export function listProjectIds(store: Store): string[] {
  const query = 'SELECT DISTINCT project FROM memories WHERE project != ?'
  const rows = memoryDatabase(store).all<{ project: string }>(query, USER_WIDE)
  return rows.map(({ project }) => project)
}

/** The text of the lesson with this id, unless several projects have one. */
export function lessonText(store: Store, id: string): string | undefined {
  // The first condition lets SQLite use the index that leaves out the turns.
  const query = `SELECT DISTINCT text FROM memories INDEXED BY memories_saved
                 WHERE kind != 'turn' AND kind = 'lesson' AND id = ?`
  const [only, other] = memoryDatabase(store).all<{ text: string }>(query, id)
  return other ? undefined : only?.text
}

export function countMemories(store: Store, projectIds: readonly string[]): number {
  const query = `SELECT count(*) AS total FROM memories
                 WHERE project IN (SELECT value FROM json_each(?))`
  return memoryDatabase(store).get<{ total: number }>(query, JSON.stringify(projectIds))?.total ?? 0
}
