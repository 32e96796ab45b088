import { UserError } from '../../../core/errors.ts'
import type { Memory } from '../../../core/memory.ts'
import { idsOf } from '../../../projects/index.ts'
import { inShortTransactions } from '../../../store/bulk.ts'
import type { Database } from '../../../store/database.ts'
import type { Store } from '../../../store/store.ts'
import type { Home } from '../../../system/home.ts'
import { Memories } from '../memories.ts'
import { fromRow, type Row } from '../memory.ts'
import type { Base } from './record.ts'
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
      ...[this.project, remote, author, turns, audit],
    )
  }

  /** The bases stay, so that a later set-up still knows what was changed meanwhile. */
  unshare(): void {
    this.database.run('DELETE FROM sync_links WHERE project = ?', this.project)
  }

  /** Offers everything to a database that may have none of it, and reads that from the start. */
  async startOver(epoch: string): Promise<void> {
    const everything = this.database.all<{ id: string }>(
      `SELECT id FROM memories WHERE project = ?1 AND (?2 OR kind != 'turn'
         OR id IN (SELECT id FROM sync_bases WHERE project = ?1))
       UNION ALL SELECT id FROM tombstones WHERE project = ?1`,
      ...[this.project, this.link().turns],
    )
    await inShortTransactions(this.database, everything, ({ id }) => {
      this.database.run('INSERT INTO sync_outbox (project, id) VALUES (?, ?)', this.project, id)
    })
    this.note({ epoch, pulled: 0, audit_pushed: 0, refused: 0 })
  }

  /** How many memories have changes that are not sent yet. */
  waiting(): number {
    const query = 'SELECT count(DISTINCT id) AS amount FROM sync_outbox WHERE project = ?'
    return this.database.get<{ amount: number }>(query, this.project)?.amount ?? 0
  }

  /** The texts that lost to a concurrent edit, newest first. */
  conflicts(): Memory[] {
    const query = `SELECT * FROM memories WHERE project = ? AND id LIKE '%~%'
                   AND details ->> '$.extra.conflictsWith' IS NOT NULL ORDER BY seq DESC`
    return this.database.all<Row>(query, this.project).map(fromRow)
  }

  base(id: string): Base | undefined {
    const query = 'SELECT version, digest, pinned FROM sync_bases WHERE project = ? AND id = ?'
    return this.database.get<Base>(query, this.project, id)
  }

  setBase(id: string, { version, digest, pinned }: Base): void {
    const upsert = 'INSERT OR REPLACE INTO sync_bases VALUES (?, ?, ?, ?, ?)'
    this.database.run(upsert, this.project, id, version, digest, pinned)
  }
}
