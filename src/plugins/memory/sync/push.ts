import { inShortTransactions } from '../../../store/bulk.ts'
import { fromRow, type Row } from '../memory.ts'
import type { Clone, Link } from './clone.ts'
import { bodyOf, type Change, erased, merge } from './merge.ts'
import { BATCH, baseOf, LARGEST_BODY, type Shared, versionOf } from './record.ts'
import type { Team } from './team.ts'

interface Queued {
  id: string
  seq: number
  version: string
}

interface Outgoing {
  id: string
  /** The last row of the outbox that this covers. */
  seq: number
  /** Absent if there is nothing that may be sent. */
  change?: Change
  isTooLarge?: boolean
}

/** Sends one batch from the outbox, and returns how many memories it took from there. */
export async function pushSome(clone: Clone, team: Team): Promise<number> {
  const link = clone.link()
  const batch = nextBatch(clone, link)
  if (batch.length === 0) return 0
  const changes = batch.flatMap(({ change }) => change ?? [])
  let records = new Map<string, Shared>()
  await team.commit(async () => {
    records = await decide(team, changes)
    return [...records.values()]
  })
  await inShortTransactions(clone.database, batch, (sent) =>
    settle(clone, sent, records.get(sent.id)),
  )
  return batch.length
}

async function decide(team: Team, changes: Change[]): Promise<Map<string, Shared>> {
  const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id)
  const byId = (items: Shared[]): Map<string, Shared> =>
    new Map(items.map((record) => [record.id, record]))

  const current = byId(await team.memories('id', idsOf(changes)))
  const outcomes = changes.map((change) => merge(change, current.get(change.id)))
  const records = outcomes.flatMap((outcome) => outcome.slice(0, 1))
  const copies = outcomes.flatMap((outcome) => outcome.slice(1))
  // A copy that is there already may have been edited or forgotten since.
  const knownCopies = await team.memories('id', idsOf(copies))
  const forgotten = records.filter(({ body }) => body === null)
  const losers = await team.memories('lost_to', idsOf(forgotten))
  return byId([...copies, ...knownCopies, ...records, ...losers.map(erased)])
}

function nextBatch(clone: Clone, link: Link): Outgoing[] {
  const batch: Outgoing[] = []
  let bytes = 0
  for (const [id, queued] of nextQueued(clone)) {
    const outgoing = outgoingOf(clone, link, id, queued)
    const memory = outgoing.change?.memory
    const size = memory ? Buffer.byteLength(bodyOf(memory)) : 0
    batch.push(size > LARGEST_BODY ? { id, seq: outgoing.seq, isTooLarge: true } : outgoing)
    bytes += size
    if (bytes >= BATCH.bytes) break
  }
  return batch
}

/** The outbox's rows for the next memories, by id. Each keeps its version through any retry. */
function nextQueued({ database, project }: Clone): Map<string, Queued[]> {
  const rows = database.all<Queued>(
    `UPDATE sync_outbox SET version = coalesce(version, hex(randomblob(8)))
     WHERE project = ?1 AND id IN (
       SELECT DISTINCT id FROM sync_outbox WHERE project = ?1 ORDER BY id LIMIT ?2)
     RETURNING id, seq, version`,
    ...[project, BATCH.records],
  )
  const byId = new Map<string, Queued[]>(rows.map(({ id }) => [id, []]))
  for (const row of rows) byId.get(row.id)?.push(row)
  return byId
}

/** The outbox is read before the memory, so a write in between is sent twice and never missed. */
function outgoingOf(clone: Clone, link: Link, id: string, queued: Queued[]): Outgoing {
  const rowsOf = <Found>(table: string): Found[] =>
    clone.database.all<Found>(
      `SELECT * FROM ${table} WHERE project = ? AND id = ?`,
      clone.project,
      id,
    )
  const { seq, version } = queued.reduce((a, b) => (a.seq > b.seq ? a : b))
  const base = clone.base(id)
  const known = { id, version, base, pending: queued.map((each) => each.version) }

  const [row] = rowsOf<Row>('memories')
  if (!row) {
    const [tombstone] = rowsOf<{ fingerprint: string }>('tombstones')
    return { id, seq, change: tombstone && { ...known, fingerprint: tombstone.fingerprint } }
  }
  if (row.kind === 'turn' && !link.turns && !base) return { id, seq }
  const memory = { author: link.author, ...fromRow(row) }
  return { id, seq, change: { ...known, memory, fingerprint: row.fingerprint } }
}

function settle(clone: Clone, sent: Outgoing, record: Shared | undefined): void {
  const { database, project } = clone
  const { id, seq, change, isTooLarge } = sent
  database.run(
    'DELETE FROM sync_outbox WHERE project = ? AND id = ? AND seq <= ?',
    project,
    id,
    seq,
  )
  if (isTooLarge) clone.note({ refused: clone.link().refused + 1 })
  if (!change || !record) return
  // If the database has something else, this base differs from it, and the pull brings that here.
  if (record.history.includes(change.version)) {
    clone.setBase(id, baseOf(change.version, change.memory))
  }
  if (versionOf(record) === change.version && change.memory?.author) {
    clone.memories.attribute(id, change.memory.author)
  }
}
