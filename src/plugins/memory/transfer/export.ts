import type { Memories } from '../memories.ts'
import { fromRow, type Row, USER_WIDE } from '../memory.ts'
import { formatJson, toLine } from './line.ts'

const PAGE = 200

/** Every memory that the project sees, superseded ones too, in the order they were stored. */
export function* exportLines({ database, project }: Memories): Generator<string> {
  // The plus keeps SQLite from using an index on the project and sorting anew for each page.
  const query = 'SELECT * FROM memories WHERE +project IN (?, ?) AND seq > ? ORDER BY seq LIMIT ?'
  let after = 0
  for (;;) {
    const rows = database.all<Row>(query, project, USER_WIDE, after, PAGE)
    if (rows.length === 0) return
    for (const row of rows) {
      after = row.seq
      yield `${formatJson(toLine(fromRow(row)))}\n`
    }
  }
}
