import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { messageOf, UserError } from '../core/errors.ts'
import type { Problem } from '../core/health.ts'
import { type Schema, Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'

const FILES: Schema['file'][] = ['memory.db', 'events.db']

/** Writes to each database, reads it back through a second connection, and checks its pages. */
export function examineStore(home: Home): Problem[] {
  return FILES.flatMap((file) => {
    const schema = { owner: 'doctor', file, migrations: ['CREATE TABLE checkups (mark TEXT)'] }
    const [writer, reader] = [new Store(home.root), new Store(home.root)]
    try {
      const mark = randomUUID()
      writer.open(schema).run('INSERT INTO checkups VALUES (?)', mark)
      const found = reader.open(schema).get('SELECT 1 FROM checkups WHERE mark = ?', mark)
      writer.open(schema).run('DELETE FROM checkups WHERE mark = ?', mark)
      if (!found) throw new Error('what was written could not be read back')
      const check = reader.open(schema).get<{ quick_check: string }>('PRAGMA quick_check(1)')
      if (check?.quick_check !== 'ok') throw new Error(`it is damaged: ${check?.quick_check}`)
      return []
    } catch (error) {
      const problem =
        error instanceof UserError
          ? error.message
          : `${join(home.root, file)} does not work: ${messageOf(error)}`
      const remedy = 'Check free space and permissions. Restore a damaged file, or move it aside.'
      return [{ problem, remedy }]
    } finally {
      writer.close()
      reader.close()
    }
  })
}
