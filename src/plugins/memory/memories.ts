import { createHash } from 'node:crypto'
import type { Schema, Store } from '../../store/store.ts'

const SCHEMA: Schema = {
  owner: 'memory',
  file: 'memory.db',
  migrations: [
    `CREATE TABLE memories (
       seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL,
       session TEXT NOT NULL, host TEXT NOT NULL, at TEXT NOT NULL, text TEXT NOT NULL);
     CREATE VIRTUAL TABLE memory_index USING fts5(
       text, content = memories, content_rowid = seq, tokenize = 'porter unicode61')`,
  ],
}

export interface Memory {
  id: string
  project: string
  session: string
  host: string
  at: string
  text: string
}

/** The id follows from the text, so saving a turn twice keeps one. */
export function saveMemory(store: Store, memory: Omit<Memory, 'id' | 'at'>): void {
  const { project, session, host, text } = memory
  const id = createHash('sha256').update(`${project}\0${text}`).digest('hex').slice(0, 12)
  const database = store.open(SCHEMA)
  database.transaction(() => {
    const { changes, rowid } = database.run(
      'INSERT OR IGNORE INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      ...[id, project, session, host, new Date().toISOString(), text],
    )
    if (changes > 0)
      database.run('INSERT INTO memory_index (rowid, text) VALUES (?, ?)', rowid, text)
  })
}

/** The project's memories from other sessions that share at least two long words with the text. */
export function searchMemories(
  store: Store,
  text: string,
  { project, session }: Pick<Memory, 'project' | 'session'>,
): Memory[] {
  const words = [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))].slice(0, 32)
  if (words.length === 0) return []
  const found = store.open(SCHEMA).all<Memory>(
    `SELECT memories.* FROM memory_index JOIN memories ON seq = memory_index.rowid
     WHERE memory_index MATCH ? AND project = ? AND session != ? ORDER BY rank LIMIT 3`,
    ...[words.map((word) => `"${word}"`).join(' OR '), project, session],
  )
  return found.filter(
    (memory) => words.filter((word) => memory.text.toLowerCase().includes(word)).length >= 2,
  )
}
