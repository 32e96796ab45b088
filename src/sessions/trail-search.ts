// An index for `belay log --grep`. It knows which runs of three characters each entry holds, so it
// names the few entries that can match. Entries are added in batches, and the newest are not in it.

import type { Database } from '../store/database.ts'

const TRIGRAM = 3
/** More would narrow the search no further. */
const MOST_TRIGRAMS = 32

/** What a search looks at in `details`: the values that tell one entry from another, and no JSON. */
export const SEARCHED_TEXT = `(
  SELECT group_concat(atom, char(10)) FROM json_tree(details)
  WHERE type = 'text' AND key NOT IN ('event', 'project', 'status'))`

/** The entries that may match the query `?`, in the order of the index. */
export const INDEXED_MATCHES = `(
  SELECT audit_text.rowid AS seq, at, type, host, session, project, request, details, hash
  FROM audit_text(?) CROSS JOIN audit ON audit.seq = audit_text.rowid)`

/** The index's query for a text. Nothing if the text is too short to be looked up. */
export function indexQuery(text: string): string | undefined {
  const characters = [...text]
  const starts = characters.slice(TRIGRAM - 1, TRIGRAM - 1 + MOST_TRIGRAMS).keys()
  const trigrams = [...starts].map((start) => characters.slice(start, start + TRIGRAM).join(''))
  return trigrams.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ') || undefined
}

export function lastIndexedSeq(database: Database): number {
  const query = 'SELECT rowid AS seq FROM audit_text ORDER BY rowid DESC LIMIT 1'
  return database.get<{ seq: number }>(query)?.seq ?? 0
}

/** Indexes the oldest entries that are not indexed yet. */
export function extendIndex(database: Database, mostEntries: number): void {
  database.run(
    `INSERT INTO audit_text (rowid, text) SELECT seq, ${SEARCHED_TEXT} FROM audit
     WHERE seq > ? AND json_valid(details) ORDER BY seq LIMIT ?`,
    lastIndexedSeq(database),
    mostEntries,
  )
}

/** Indexes what is left of erased entries. The old pieces go only when the index is rewritten. */
export function reindex(database: Database, seqs: readonly number[]): void {
  if (seqs.length === 0) return
  database.run(
    `INSERT OR REPLACE INTO audit_text (rowid, text) SELECT seq, ${SEARCHED_TEXT} FROM audit
     WHERE seq IN (SELECT value FROM json_each(?)) AND seq <= ?`,
    JSON.stringify(seqs),
    lastIndexedSeq(database),
  )
  database.run("INSERT INTO audit_text (audit_text) VALUES ('optimize')")
}
