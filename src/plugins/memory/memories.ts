import { randomBytes } from 'node:crypto'
import { UserError } from '../../core/errors.ts'
import type { Memory } from '../../core/memory.ts'
import type { Database } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import { applyChanges, type Changes, checkNotStale } from './edit.ts'
import { beginErasing, eraseTracesWhenFree, withPredecessors } from './erase.ts'
import type { Digests } from './fields.ts'
import { caseless, caseSensitiveId, fingerprintOf, isSameText } from './fingerprint.ts'
import { type Draft, fromRow, type Row, USER_WIDE, withoutCutOff } from './memory.ts'
import { type Scrubbed, scrub } from './scrub.ts'
import { addToIndex, removeFromIndex, whileRemovingMany } from './search/index.ts'
import { memoryDatabase } from './tables.ts'

export interface Saved {
  /** `known`: it was there already. `forgotten`: the user erased it, so it was not taken. */
  result: 'added' | 'known' | 'forgotten'
  memory: Memory
}

export interface Listing {
  limit: number
  kind?: Memory['kind']
  pinned?: boolean
}

const SAME_ID = 'project = ?1 AND id = ?2'
const SAME_TEXT = 'project = ?1 AND fingerprint IN (?2, ?3)'

/** The memories that one project sees: its own, and the user-wide ones. */
export class Memories {
  /** The project's id. */
  readonly project: string
  readonly database: Database
  readonly #store: Store

  constructor(store: Store, projectId: string) {
    this.project = projectId
    this.#store = store
    this.database = memoryDatabase(store)
  }

  /** Saves what a person or an agent chose to keep, even if it was once forgotten. */
  async save(draft: Omit<Draft, 'project'>, { userWide = false } = {}): Promise<Saved> {
    const memory = scrub({ ...draft, project: userWide ? USER_WIDE : this.project })
    return this.database.transaction(() => {
      const saved = this.#keep(memory)
      // Sync's trigger sees this, so that the save outlasts an older forgetting that is on its way.
      const touch = `UPDATE memories SET at = at WHERE ${SAME_ID}`
      this.database.run(touch, memory.project, saved.memory.id)
      return saved
    })
  }

  /** Adds it unless it is known or forgotten. For many, call it inside one short transaction. */
  insert(scrubbed: Scrubbed): Saved {
    const { database } = this
    return database.transaction(() => {
      // Two given ids make two memories even of one text, as in a chat where "Yes." comes twice.
      const byText = !scrubbed.hasOwnId
      const placed = byText ? { ...scrubbed, id: this.#idFromText(scrubbed) } : scrubbed
      const { fingerprint: _, hasOwnId: __, ...memory } = placed
      const known =
        database.get<Row>(`SELECT * FROM memories WHERE ${SAME_ID}`, memory.project, memory.id) ??
        (byText ? this.#rowsWithText(placed)[0] : undefined)
      if (known) return { result: 'known', memory: fromRow(known) }
      const isForgotten =
        database.get(`SELECT 1 FROM tombstones WHERE ${SAME_ID}`, memory.project, memory.id) ||
        (byText && database.get(`SELECT 1 FROM tombstones WHERE ${SAME_TEXT}`, ...textKeys(placed)))
      if (isForgotten) return { result: 'forgotten', memory }
      this.#write(null, placed)
      return { result: 'added', memory }
    })
  }

  find(id: string): Memory | undefined {
    const row = this.#rowOf(id)
    return row && fromRow(row)
  }

  get(id: string): Memory {
    return fromRow(this.#requiredRow(id))
  }

  /** Newest first, without the superseded ones. */
  list({ limit, kind, pinned }: Listing): Memory[] {
    const conditions = [
      'project = ?1 AND superseded_by IS NULL AND (?2 IS NULL OR kind = ?2)',
      // Spelled out, since SQLite picks a partial index by the text of the query.
      ...(kind && kind !== 'turn' ? ["kind != 'turn' AND kind = ?2"] : []),
      ...(pinned ? ['pinned'] : []),
    ]
    const query = `SELECT * FROM memories WHERE ${conditions.join(' AND ')}
                   ORDER BY at DESC, seq DESC LIMIT ?3`
    const rows = [this.project, USER_WIDE].flatMap((project) =>
      this.database.all<Row>(query, project, kind ?? null, limit),
    )
    const newestFirst = rows.sort((a, b) => b.at.localeCompare(a.at) || b.seq - a.seq)
    return newestFirst.slice(0, limit).map(fromRow)
  }

  /** The ids of the project's own memories, superseded ones too, from before an ISO time. */
  idsOf({ session, before }: { session?: string; before?: string }): string[] {
    const query = `SELECT id FROM memories
                   WHERE project = ?1 AND (?2 IS NULL OR session = ?2) AND (?3 IS NULL OR at < ?3)
                   ORDER BY seq`
    const rows = this.database.all<{ id: string }>(
      query,
      this.project,
      session ?? null,
      before ?? null,
    )
    return rows.map(({ id }) => id)
  }

  /** `base` is the version that the editor saw. A field that has changed since is not overwritten. */
  async update(id: string, changes: Changes, base?: Digests): Promise<Memory> {
    const isReworded = this.database.transaction(() => {
      const before = this.#requiredRow(id)
      if (base) checkNotStale(fromRow(before), changes, base)
      const scrubbed = scrub(applyChanges(fromRow(before), changes), before.text)
      this.#delete(before, scrubbed)
      this.#write(before.seq, scrubbed)
      return !scrubbed.text.startsWith(before.text)
    })
    if (isReworded) await eraseTracesWhenFree(this.#store)
    return this.get(id)
  }

  /** Whether its text has changed since a time, in milliseconds since the epoch. */
  isRewordedSince(id: string, time: number): boolean {
    const query = 'SELECT 1 FROM rewordings WHERE seq = ? AND at > ?'
    return this.database.get(query, this.#rowOf(id)?.seq ?? null, time) !== undefined
  }

  /** Whether this id is stored, or was and has been forgotten. */
  hasSeen(id: string): boolean {
    const query = `SELECT 1 FROM tombstones WHERE ${SAME_ID}`
    return Boolean(this.#rowOf(id) ?? this.database.get(query, this.project, id))
  }

  /** Deletes them and leaves tombstones. Call `eraseTraces` afterwards to wipe the files too. */
  forget(ids: readonly string[]): Memory[] {
    return this.database.transaction(() => {
      const named = ids.map((id) => this.#requiredRow(id))
      const rows = withPredecessors(this.database, named)
      beginErasing(this.#store, rows)
      whileRemovingMany(this.database, rows.length, () => {
        for (const row of rows) {
          this.#remove(row)
          this.#leaveTombstone({ ...row, fingerprint: fingerprintOf(row) })
        }
      })
      return rows.map(fromRow)
    })
  }

  /** Stores another machine's version of a memory, in place of whatever has its id. */
  put(scrubbed: Scrubbed, seq: number | null = null): void {
    const { project, id } = scrubbed
    this.database.transaction(() => {
      const before = this.#rowOf(id)
      const replaced = before?.project === project ? before : undefined
      if (replaced) this.#delete(replaced, scrubbed)
      this.database.run('DELETE FROM tombstones WHERE project = ? AND id = ?', project, id)
      this.#write(replaced?.seq ?? seq, scrubbed)
    })
  }

  /** Forgets what another machine forgot, whether or not it ever got here. */
  applyDelete(id: string, fingerprint: string): void {
    this.database.transaction(() => {
      const row = this.#rowOf(id)
      if (row?.project === this.project) this.#delete(row)
      this.#leaveTombstone({ project: this.project, id, fingerprint })
    })
  }

  /** Takes a row from a project that was joined into this one, and stores it as `memory`, if given. */
  takeOver(row: Row, memory: Memory | undefined): void {
    this.database.transaction(() => {
      // It lives on here, so the session's record keeps its text.
      this.#delete(row, fromRow(row))
      if (!memory) return
      const { fingerprint, seq } = row
      // It was scrubbed when it was first stored.
      this.put({ ...memory, project: this.project, fingerprint, hasOwnId: true } as Scrubbed, seq)
    })
  }

  /** Names the author of a memory that has none. */
  attribute(id: string, author: string): void {
    this.database.run(
      "UPDATE memories SET details = json_insert(details, '$.author', ?) WHERE project = ? AND id = ?",
      author,
      this.project,
      id,
    )
  }

  #keep(memory: Scrubbed): Saved {
    const known = this.#rowsWithText(memory).find(
      (row) => row.kind === memory.kind && row.superseded_by === null,
    )
    if (known) return { result: 'known', memory: fromRow(known) }
    const revive = `DELETE FROM tombstones WHERE ${SAME_TEXT} AND id = ?4`
    this.database.run(revive, ...textKeys(memory), memory.id)
    // The id that its text gives may be taken, by a memory since edited, replaced or forgotten.
    const saved = this.insert({ ...memory, hasOwnId: true })
    if (saved.result === 'added' || memory.hasOwnId) return saved
    return this.insert({ ...memory, hasOwnId: true, id: randomBytes(6).toString('hex') })
  }

  #leaveTombstone({ project, id, fingerprint }: Pick<Row, 'project' | 'id' | 'fingerprint'>): void {
    const insert = 'INSERT OR REPLACE INTO tombstones VALUES (?, ?, ?, ?)'
    this.database.run(insert, project, id, fingerprint, new Date().toISOString())
  }

  #write(seq: number | null, scrubbed: Scrubbed): void {
    const { id, project, kind, text, at, session, pinned, supersededBy, ...rest } = scrubbed
    const { fingerprint, hasOwnId: _, ...details } = rest
    // With a trigger on the table, a plain INSERT takes a savepoint, which flushes the index.
    const { rowid } = this.database.run(
      'INSERT OR FAIL INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      seq,
      project,
      id,
      kind,
      at,
      session ?? null,
      pinned ? 1 : 0,
      supersededBy ?? null,
      fingerprint,
      JSON.stringify(details),
      text,
    )
    if (!supersededBy) addToIndex(this.database, rowid, scrubbed)
  }

  #delete(row: Row, successor?: Memory): void {
    // First, so that no kill leaves the record with the only copy.
    if (!successor?.text.startsWith(withoutCutOff(row.text))) beginErasing(this.#store, [row])
    if (successor && successor.text !== row.text) {
      this.database.run('INSERT OR REPLACE INTO rewordings VALUES (?, ?)', row.seq, Date.now())
    }
    this.#remove(row)
  }

  #remove(row: Row): void {
    if (row.superseded_by === null) removeFromIndex(this.database, row.seq, fromRow(row))
    this.database.run('DELETE FROM memories WHERE seq = ?', row.seq)
  }

  #rowsWithText(memory: Scrubbed): Row[] {
    const query = `SELECT * FROM memories WHERE ${SAME_TEXT}`
    const rows = this.database.all<Row>(query, ...textKeys(memory))
    // A row of version 1 has a fingerprint that ignores case, so its text decides.
    return rows.filter((row) => isSameText(fingerprintOf(row), memory.fingerprint))
  }

  /** Its default id, unless the same words in another case have that. */
  #idFromText({ project, id, fingerprint }: Scrubbed): string {
    const row = this.database.get<Row>(`SELECT * FROM memories WHERE ${SAME_ID}`, project, id)
    const query = `SELECT fingerprint FROM tombstones WHERE ${SAME_ID}`
    const holder = row
      ? fingerprintOf(row)
      : this.database.get<{ fingerprint: string }>(query, project, id)?.fingerprint
    const isOtherCase =
      holder && caseless(holder) === caseless(fingerprint) && !isSameText(holder, fingerprint)
    return isOtherCase ? caseSensitiveId(fingerprint) : id
  }

  #rowOf(id: string): Row | undefined {
    const query = 'SELECT * FROM memories WHERE project IN (?, ?) AND id = ? ORDER BY project DESC'
    return this.database.get<Row>(query, this.project, USER_WIDE, id)
  }

  #requiredRow(id: string): Row {
    const row = this.#rowOf(id)
    if (row) return row
    throw new UserError(`This project has no memory with the id ${JSON.stringify(id)}.`)
  }
}

function textKeys({ project, fingerprint }: Scrubbed): string[] {
  return [project, fingerprint, caseless(fingerprint)]
}
