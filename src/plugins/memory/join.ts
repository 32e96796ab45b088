import type { Memory } from '../../core/memory.ts'
import type { Join, Joiner } from '../../projects/join.ts'
import { inShortTransactions } from '../../store/bulk.ts'
import { Memories } from './memories.ts'
import { fromRow, type Row } from './memory.ts'
import { checkSameTeam, isPendingDelete, isTeamCopy, moveSharing } from './sync/join.ts'
import { inTurn } from './sync/turn.ts'
import { readUrls } from './sync/urls.ts'
import { memoryDatabase } from './tables.ts'

/** A prompt may be waiting. A join that meets a running sync is finished later. */
const SYNC_WAIT_MS = 2000

type Tombstone = Pick<Row, 'id' | 'fingerprint'>

/** Moves a project's memories, tombstones and sync. Each memory moves in one transaction. */
export const memoryJoiner: Joiner = {
  check: checkSameTeam,
  async move(join) {
    if (!hasAnything(join)) return
    const moveAll = async (): Promise<void> => {
      await moveMemories(join)
      await moveTombstones(join)
      moveSharing(join)
    }
    await inTurn(join.home, moveAll, SYNC_WAIT_MS)
  },
}

function hasAnything({ home, store, from }: Join): boolean {
  const query = `SELECT 1 FROM memories WHERE project = ?1
                 UNION ALL SELECT 1 FROM tombstones WHERE project = ?1 LIMIT 1`
  return memoryDatabase(store).get(query, from) !== undefined || readUrls(home).has(from)
}

async function moveMemories(join: Join): Promise<void> {
  const { store, from, into } = join
  const memories = new Memories(store, into)
  const { database } = memories
  // Those whose id is taken go first, newest first: they may be renamed, and older ones refer to them.
  const ids = database.all<{ id: string }>(
    `SELECT mine.id FROM memories AS mine
     LEFT JOIN memories AS theirs ON theirs.project = ?2 AND theirs.id = mine.id
     WHERE mine.project = ?1 ORDER BY iif(theirs.id IS NULL, mine.seq, -mine.seq)`,
    from,
    into,
  )
  const findRow = (project: string, id: string): Row | undefined =>
    database.get<Row>('SELECT * FROM memories WHERE project = ? AND id = ?', project, id)

  await inShortTransactions(database, ids, ({ id }) => {
    const row = findRow(from, id)
    if (!row) return
    if (isTeamCopy(join, id)) return memories.takeOver(row, undefined)
    const other = findRow(into, id)
    const memory = other ? reconcile(row, other) : fromRow(row)
    const rename = 'UPDATE memories SET superseded_by = ? WHERE project = ? AND superseded_by = ?'
    if (memory.id !== id) database.run(rename, memory.id, from, id)
    memories.takeOver(row, memory)
  })
}

/** Two memories have one id. If they say the same they become one, and otherwise both are kept. */
function reconcile(moving: Row, staying: Row): Memory {
  const essenceOf = (row: Row): string => {
    const { kind, text, when, severity } = fromRow(row)
    return JSON.stringify([kind, text, when, severity])
  }
  if (essenceOf(moving) === essenceOf(staying)) return { ...fromRow(moving), ...fromRow(staying) }
  return { ...fromRow(moving), id: `${moving.id}~${moving.seq}` }
}

/** What one side forgot and the other still has is kept, unless the team was about to be told. */
async function moveTombstones(join: Join): Promise<void> {
  const { store, from, into } = join
  const memories = new Memories(store, into)
  const { database } = memories
  const tombstones = database.all<Tombstone>('SELECT * FROM tombstones WHERE project = ?', from)
  await inShortTransactions(database, tombstones, ({ id, fingerprint }) => {
    const isKept = memories.find(id)?.project === into && !isPendingDelete(join, id)
    if (!isKept) memories.applyDelete(id, fingerprint)
    database.run('DELETE FROM tombstones WHERE project = ? AND id = ?', from, id)
  })
}
