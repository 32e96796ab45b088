// FTS5 only stores the terms. Its own ranking counts all projects as one and knows no sessions.

import type { Memory } from '../../../core/memory.ts'
import type { Database } from '../../../store/database.ts'
import { isBusy } from '../../../store/sqlite.ts'
import type { Schema } from '../../../store/store.ts'
import { fromRow, type Row, USER_WIDE } from '../memory.ts'
import type { Scope } from './scope.ts'
import { sum } from './sum.ts'
import { termsOf } from './terms.ts'

/** The migration after a change to how text becomes terms. `catchUp` then fills the index again. */
const REINDEX = `
  CREATE TABLE IF NOT EXISTS memory_unindexed (seq INTEGER PRIMARY KEY, project TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS memory_unindexed_by_project ON memory_unindexed (project);
  INSERT OR IGNORE INTO memory_unindexed
    SELECT seq, project FROM memories WHERE superseded_by IS NULL;
  INSERT INTO memory_index (memory_index) VALUES ('delete-all');
  UPDATE memory_scopes SET size = 0, length = 0`

export const INDEX_SCHEMA: Schema = {
  owner: 'memory-index',
  file: 'memory.db',
  migrations: [
    `CREATE VIRTUAL TABLE memory_index
       USING fts5(terms, content = '', columnsize = 0, tokenize = 'ascii');
     INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
     INSERT INTO memory_index (memory_index, rank) VALUES ('automerge', 2);
     CREATE VIRTUAL TABLE memory_terms USING fts5vocab(memory_index, row);
     CREATE VIRTUAL TABLE memory_postings USING fts5vocab(memory_index, instance);
     CREATE TABLE memory_scopes (
       id INTEGER PRIMARY KEY, project TEXT NOT NULL UNIQUE,
       size INTEGER NOT NULL DEFAULT 0, length INTEGER NOT NULL DEFAULT 0)`,
    REINDEX,
  ],
}

const CAUGHT_UP_AT_ONCE = 200
const MOST_WIPED_IN_PLACE = 50
const LONGEST_TITLE = 250
const TITLE_REPEATS = 2
/** A row's id is the memory's `seq` and its rounded length, so scoring reads nothing but postings. */
const LENGTH_CLASSES = 128
const LENGTH_STEP = 1.125

interface Totals {
  id: number
  /** How many memories, and how many terms in all. */
  size: number
  length: number
}

export interface Posting {
  seq: number
  count: number
  /** Of the memory, as a multiple of the average. */
  length: number
}

/** Called inside the transaction that writes the row. */
export function addToIndex(database: Database, seq: number, memory: Memory): void {
  const { rowid, terms } = enter(database, seq, memory, 1)
  database.run('INSERT INTO memory_index (rowid, terms) VALUES (?, ?)', rowid, terms)
}

/** Called inside the transaction that deletes the row. No trace of its words may stay. */
export function removeFromIndex(database: Database, seq: number, memory: Memory): void {
  if (database.run('DELETE FROM memory_unindexed WHERE seq = ?', seq).changes > 0) return
  const { rowid, terms } = enter(database, seq, memory, -1)
  const remove = "INSERT INTO memory_index (memory_index, rowid, terms) VALUES ('delete', ?, ?)"
  database.run(remove, rowid, terms)
}

/** Indexes what a migration has left, for this project and the newest first, for about `mostMs` at most. */
export function catchUp({ database, project }: Scope, mostMs: number): void {
  const query = `SELECT * FROM memories WHERE seq IN (
    SELECT seq FROM memory_unindexed WHERE project = ? ORDER BY seq DESC LIMIT ?) ORDER BY seq`
  const next = (amount: number): Row[] =>
    [...new Set([USER_WIDE, project])].flatMap((each) => database.all<Row>(query, each, amount))
  const deadline = performance.now() + mostMs
  try {
    while (next(1).length > 0 && performance.now() < deadline) {
      database.transaction(() => {
        for (const row of next(CAUGHT_UP_AT_ONCE)) {
          database.run('DELETE FROM memory_unindexed WHERE seq = ?', row.seq)
          addToIndex(database, row.seq, fromRow(row))
        }
      })
    }
  } catch (error) {
    // What is indexed can still be searched, and the next search goes on from here.
    if (!isBusy(error)) throw error
  }
}

/** Past a few, it is faster to write the index anew once than to wipe each word in its place. */
export function whileRemovingMany(database: Database, amount: number, remove: () => void): void {
  const wipeInPlace = (flag: number): void =>
    database.exec(`INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', ${flag})`)
  const isMany = amount > MOST_WIPED_IN_PLACE
  if (isMany) wipeInPlace(0)
  remove()
  if (!isMany) return
  wipeInPlace(1)
  rewriteIndex(database)
}

/**
 * FTS5 finds a page by the start of its first term, and keeps that key when the term is deleted.
 * In the rare case that a key is a whole word of these texts, the index is written anew.
 */
export function eraseFromPageKeys(database: Database, removed: readonly string[]): void {
  if (removed.length === 0) return
  const words = new Set<string>()
  for (const text of removed) for (const term of termsOf(text)) words.add(term.text)
  const query = 'SELECT substr(CAST(term AS TEXT), 2) AS key FROM memory_index_idx'
  const isLeftOver = ({ key }: { key: string }): boolean =>
    words.has(key.slice(key.indexOf('x') + 1)) &&
    !database.get(
      'SELECT 1 FROM memory_terms WHERE term >= ?1 AND term < ?1 || char(1114111) LIMIT 1',
      key,
    )
  if (database.all<{ key: string }>(query).some(isLeftOver)) rewriteIndex(database)
}

function rewriteIndex(database: Database): void {
  // `optimize` leaves a lone segment as it is, so a passing row makes a second one.
  database.transaction(() =>
    database.exec(`INSERT INTO memory_index (rowid, terms) VALUES (0, 'x');
      INSERT INTO memory_index (memory_index) VALUES ('optimize');
      INSERT INTO memory_index (memory_index, rowid, terms) VALUES ('delete', 0, 'x')`),
  )
}

/** Counts the memory into or out of its project's totals, and returns its row in the index. */
function enter(
  database: Database,
  seq: number,
  memory: Memory,
  sign: 1 | -1,
): { rowid: bigint; terms: string } {
  const terms = termsOf(indexedText(memory))
  const id =
    totalsOf(database, memory.project)?.id ??
    database.run('INSERT INTO memory_scopes (project) VALUES (?)', memory.project).rowid
  const count = 'UPDATE memory_scopes SET size = size + ?, length = length + ? WHERE id = ?'
  database.run(count, sign, sign * terms.length, id)
  const lengthClass = Math.round(Math.log(terms.length || 1) / Math.log(LENGTH_STEP))
  return {
    rowid: BigInt(seq * LENGTH_CLASSES + lengthClass),
    terms: terms.map(({ text }) => scoped(id, text)).join(' '),
  }
}

function indexedText({ text, files = [], when = '' }: Memory): string {
  const titleEnd = text.indexOf('\n')
  const title = titleEnd <= LONGEST_TITLE ? text.slice(0, titleEnd + 1) : ''
  return [title.repeat(TITLE_REPEATS) + text, when, ...files].join('\n')
}

/** Each project has terms of its own, so that no other affects its speed or its ranking. */
function scoped(scope: number, term: string): string {
  return `${scope}x${term}`
}

function totalsOf(database: Database, project: string): Totals | undefined {
  return database.get('SELECT id, size, length FROM memory_scopes WHERE project = ?', project)
}

/** The part of the index that one project sees. */
export class Corpus {
  readonly size: number
  readonly #averageLength: number
  readonly #database: Database
  readonly #totals: Totals[]

  constructor({ database, project }: Scope) {
    this.#database = database
    this.#totals = [...new Set([project, USER_WIDE])].flatMap((it) => totalsOf(database, it) ?? [])
    this.size = sum(this.#totals, ({ size }) => size)
    this.#averageLength = sum(this.#totals, ({ length }) => length) / this.size
  }

  /** How many memories have each term. Terms that none has are left out. */
  frequencies(terms: readonly string[]): Map<string, number> {
    const query = `SELECT term, doc FROM memory_terms
                   WHERE term IN (SELECT value FROM json_each(?))`
    const frequencies = new Map<string, number>()
    for (const { id } of this.#totals) {
      const sought = JSON.stringify(terms.map((term) => scoped(id, term)))
      for (const row of this.#database.all<{ term: string; doc: number }>(query, sought)) {
        const term = row.term.slice(scoped(id, '').length)
        frequencies.set(term, (frequencies.get(term) ?? 0) + row.doc)
      }
    }
    return frequencies
  }

  postings(term: string): Posting[] {
    // As one value, which crosses from SQLite many times faster than a row for each.
    const query = 'SELECT json_group_array(doc) AS rowids FROM memory_postings WHERE term = ?'
    const postings: Posting[] = []
    for (const { id } of this.#totals) {
      const found = this.#database.get<{ rowids: string }>(query, scoped(id, term))
      for (const rowid of JSON.parse(found?.rowids ?? '[]') as number[]) {
        const seq = Math.floor(rowid / LENGTH_CLASSES)
        const last = postings.at(-1)
        if (last?.seq === seq) last.count++
        else postings.push({ seq, count: 1, length: this.#lengthOf(rowid) })
      }
    }
    return postings
  }

  #lengthOf(rowid: number): number {
    return LENGTH_STEP ** (rowid % LENGTH_CLASSES) / this.#averageLength
  }
}
