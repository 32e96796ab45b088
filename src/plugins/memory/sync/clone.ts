import { randomInt } from 'node:crypto'
import { UserError } from '../../../core/errors.ts'
import type { Memory } from '../../../core/memory.ts'
import { idsOf } from '../../../projects/index.ts'
import { inShortTransactions } from '../../../store/bulk.ts'
import type { Database } from '../../../store/database.ts'
import type { Store } from '../../../store/store.ts'
import type { Home } from '../../../system/home.ts'
import { Memories } from '../memories.ts'
import { fromRow, type Row } from '../memory.ts'
import { type Base, confirmedBase } from './base.ts'
import { formatHistory, parseHistory } from './history.ts'
import { syncDatabase } from './tables.ts'

export const NOT_SHARED = 'This project is not shared. Run `belay sync setup URL` in it.'

export interface Sharing {
  remote: string
  author: string
  turns: number
  audit: number
}

/** A row of `sync_links`. */
export interface Link extends Sharing {
  /** Changes when the database's copy of the project is made anew. */
  epoch: string | null
  pulled: number
  /** This clone's name in the database, or 0 before its first sync, and its last receipt there. */
  reader: number
  receipt: number
  audit_pushed: number
  /** Whether a forgotten text may still be in the write-ahead log. */
  has_traces: number
  refused: number
  synced_at: string | null
  failure: string | null
}

/** This machine's side of one shared project. */
export class Clone {
  readonly store: Store
  /** The project's id, and all that its trail may be under. */
  readonly project: string
  readonly projectIds: readonly string[]
  readonly database: Database
  readonly memories: Memories

  constructor(home: Home, store: Store, project: string) {
    this.store = store
    this.project = project
    this.projectIds = idsOf(home, project)
    this.database = syncDatabase(store)
    this.memories = new Memories(store, project)
  }

  link(): Link {
    const link = this.database.get<Link>('SELECT * FROM sync_links WHERE project = ?', this.project)
    if (link) return link
    throw new UserError(NOT_SHARED)
  }

  note(changes: Partial<Link>): void {
    const settings = Object.keys(changes).map((column) => `${column} = ?`)
    const update = `UPDATE sync_links SET ${settings.join(', ')} WHERE project = ?`
    this.database.run(update, ...Object.values(changes), this.project)
  }

  share({ remote, author, turns, audit }: Sharing): void {
    this.database.run(
      'INSERT OR REPLACE INTO sync_links (project, remote, author, turns, audit) VALUES (?, ?, ?, ?, ?)',
      this.project,
      remote,
      author,
      turns,
      audit,
    )
  }

  /** The bases stay, so that a later set-up still knows what was changed meanwhile. */
  unshare(): void {
    this.database.run('DELETE FROM sync_links WHERE project = ?', this.project)
  }

  /** Offers everything to a database that may have none of it, and reads that from the start. */
  async startOver(epoch: string): Promise<void> {
    const { turns, reader, synced_at: syncedAt } = this.link()
    if (!reader && syncedAt) await this.#completeBases()
    const everything = this.database.all<{ id: string }>(
      `SELECT id FROM memories WHERE project = ?1 AND (?2 OR kind != 'turn'
         OR id IN (SELECT id FROM sync_bases WHERE project = ?1))
       UNION ALL SELECT id FROM tombstones WHERE project = ?1`,
      this.project,
      turns,
    )
    await inShortTransactions(this.database, everything, ({ id }) => {
      this.database.run('INSERT INTO sync_outbox (project, id) VALUES (?, ?)', this.project, id)
    })
    const progress = { pulled: 0, audit_pushed: 0, receipt: 0, refused: 0 }
    this.note({ ...progress, epoch, reader: reader || randomInt(1, 2 ** 47) })
  }

  /** How many memories have changes that are not sent yet. */
  waiting(): number {
    const query = 'SELECT count(DISTINCT id) AS amount FROM sync_outbox WHERE project = ?'
    return this.database.get<{ amount: number }>(query, this.project)?.amount ?? 0
  }

  /** The versions that lost to a concurrent edit, newest first. */
  conflicts(): Memory[] {
    const query = `SELECT * FROM memories WHERE project = ? AND id LIKE '%~%'
                   AND details ->> '$.extra.conflictsWith' IS NOT NULL ORDER BY seq DESC`
    return this.database.all<Row>(query, this.project).map(fromRow)
  }

  base(id: string): Base | undefined {
    const query = 'SELECT base FROM sync_bases WHERE project = ? AND id = ?'
    const row = this.database.get<{ base: string }>(query, this.project, id)
    const stored = row && JSON.parse(row.base)
    return stored && { ...stored, history: parseHistory(stored.history) }
  }

  setBase(id: string, { history, digests, confirmed, confirmedDigests }: Base): void {
    const stored = { history: formatHistory(history), digests, confirmed, confirmedDigests }
    const upsert = 'INSERT OR REPLACE INTO sync_bases VALUES (?, ?, ?)'
    this.database.run(upsert, this.project, id, JSON.stringify(stored))
  }

  isWaiting(id: string): boolean {
    const query = 'SELECT 1 FROM sync_outbox WHERE project = ? AND id = ?'
    return this.database.get(query, this.project, id) !== undefined
  }

  /** The first release's bases cover only text and pin. An unchanged memory shows the rest. */
  async #completeBases(): Promise<void> {
    const query = 'SELECT id FROM sync_bases WHERE project = ?'
    const shared = this.database.all<{ id: string }>(query, this.project)
    await inShortTransactions(this.database, shared, ({ id }) => {
      const [base, memory] = [this.base(id), this.memories.find(id)]
      if (!base || memory?.project !== this.project || this.isWaiting(id)) return
      this.setBase(id, confirmedBase(base.history, memory, memory))
    })
  }
}
