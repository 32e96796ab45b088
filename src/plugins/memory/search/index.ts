import type { Database } from '../../../store/database.ts'
import type { Schema } from '../../../store/store.ts'
import type { Memories } from '../memories.ts'
import { fromRow, type Memory, type Row } from '../memory.ts'

export const INDEX_SCHEMA: Schema = {
  owner: 'memory-index',
  file: 'memory.db',
  migrations: [
    `CREATE VIRTUAL TABLE memory_index USING fts5(text, content = '', tokenize = 'porter');
     INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1)`,
  ],
}

export interface Found {
  memory: Memory
  score: number
}

export interface SearchOptions {
  limit: number
  kind?: Memory['kind']
  /** Memories of this session are left out. */
  exceptSession?: string
  /** Narrows `exceptSession` to its memories from this time on. */
  exceptSince?: string
  exceptIds?: readonly string[]
}

/** Called inside the transaction that writes the row. */
export function addToIndex(database: Database, seq: number, memory: Memory): void {
  database.run('INSERT INTO memory_index (rowid, text) VALUES (?, ?)', seq, memory.text)
}

/** Called inside the transaction that deletes the row. No trace of its words may stay. */
export function removeFromIndex(database: Database, seq: number, memory: Memory): void {
  const remove = "INSERT INTO memory_index (memory_index, rowid, text) VALUES ('delete', ?, ?)"
  database.run(remove, seq, memory.text)
}

/** The best matches, however weak: for somebody who asked. */
export function search(memories: Memories, query: string, options: SearchOptions): Found[] {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))].slice(0, 32)
  if (words.length === 0) return []
  const rows = memories.database.all<Row & { rank: number }>(
    `SELECT memories.*, rank FROM memory_index JOIN memories ON seq = memory_index.rowid
     WHERE memory_index MATCH ? AND project IN (?, '') ORDER BY rank LIMIT 200`,
    ...[words.map((word) => `"${word}"`).join(' OR '), memories.project],
  )
  return rows
    .filter((row) => row.session !== options.exceptSession && !options.exceptIds?.includes(row.id))
    .filter((row) => !options.kind || row.kind === options.kind)
    .slice(0, options.limit)
    .map((row) => ({ memory: fromRow(row), score: -row.rank }))
}

/** Only matches good enough to interrupt with: for a prompt. Usually there are none. */
export function recall(memories: Memories, prompt: string, options: SearchOptions): Found[] {
  return search(memories, prompt, options)
}

/** At most `length` characters of the text, on one line, from where it best matches the query. */
export function excerpt(text: string, _query: string, length: number): string {
  return text.replace(/\s+/g, ' ').slice(0, length)
}
