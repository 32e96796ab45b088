// The bytes of files, stored once by their hash.
import { UserError } from '../../core/errors.ts'
import type { Database } from '../../store/database.ts'
import { hashOf, type Version } from './version.ts'

/** A folder that was looked into needs no copy. */
export function hasCopy(database: Database, { content }: Pick<Version, 'content'>): boolean {
  const query = 'SELECT 1 FROM copies WHERE content = ?'
  return content === '' || database.get(query, content) !== undefined
}

export function saveCopy(database: Database, content: string, bytes: Uint8Array): void {
  database.run('INSERT OR IGNORE INTO copies VALUES (?, ?)', content, bytes)
}

export function sizeOfCopy(database: Database, { content }: Version): number {
  const query = 'SELECT length(bytes) AS size FROM copies WHERE content = ?'
  return database.get<{ size: number }>(query, content)?.size ?? 0
}

/** Throws unless these are the very bytes that were copied. */
export function readCopy(database: Database, { content }: Version): Buffer {
  const row = database.get<{ bytes: Uint8Array | null }>(
    'SELECT bytes FROM copies WHERE content = ?',
    content,
  )
  const bytes = Buffer.from(row?.bytes ?? [])
  if (hashOf(bytes) !== content) throw new UserError('its copy is missing or damaged')
  return bytes
}

/** Deletes those of the copies that no file and no change names any more. */
export function releaseCopies(database: Database, contents: Iterable<string | null>): void {
  for (const content of new Set(contents)) {
    database.run(
      `DELETE FROM copies WHERE content = ?1
         AND NOT EXISTS (SELECT 1 FROM files WHERE content = ?1)
         AND NOT EXISTS (SELECT 1 FROM changes WHERE old_content = ?1)
         AND NOT EXISTS (SELECT 1 FROM changes WHERE new_content = ?1)`,
      content,
    )
  }
}

/** The size of the database, in bytes. */
export function spaceUsed(database: Database): number {
  const query = `SELECT (page_count - freelist_count) * page_size AS bytes
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size`
  return database.get<{ bytes: number }>(query)?.bytes ?? 0
}
