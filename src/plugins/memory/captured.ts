import type { Memory } from '../../core/memory.ts'
import type { Memories } from './memories.ts'
import { fromRow, type Row } from './memory.ts'

/** The first turn of a session that was captured in a span of time, in ms since the epoch. */
export function findCapturedTurn(
  { database, project }: Memories,
  session: string,
  { from = 0, to }: { from?: number; to?: number } = {},
): Memory | undefined {
  const row = database.get<Row>(
    `SELECT * FROM memories INDEXED BY memories_by_session
     WHERE session = ? AND project = ? AND kind = 'turn' AND at >= ? ORDER BY seq LIMIT 1`,
    session,
    project,
    new Date(from).toISOString(),
  )
  return row && (to === undefined || Date.parse(row.at) < to) ? fromRow(row) : undefined
}
