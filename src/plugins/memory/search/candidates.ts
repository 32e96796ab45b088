import type { Memory } from '../../../core/memory.ts'
import { fromRow, type Row, USER_WIDE } from '../memory.ts'
import type { Corpus } from './postings.ts'
import type { Query, QueryTerm } from './query.ts'
import type { Scope } from './scope.ts'

export interface Found {
  memory: Memory
  score: number
}

export interface SearchOptions {
  limit: number
  kind?: Memory['kind']
  /** Memories of this session are left out. */
  exceptSession?: string
  /** Narrows `exceptSession` to its memories from this time on. */
  exceptSince?: string
  exceptIds?: readonly string[]
}

/** A memory before its text is read. */
export type Head = Pick<Row, 'seq' | 'id' | 'project' | 'kind' | 'session' | 'at'>
export type Candidate = Head & { score: number }

export const HEAD = 'seq, id, project, kind, session, at'

/** For each term, how often each memory has it, by `seq`. Counts in long memories are scaled down. */
export type Matches = Map<QueryTerm, Map<number, number>>

const RAREST_TERMS = 32
const BM25 = { saturation: 1, lengthEffect: 0.7 }

/** Looks up the rarest terms, until about `mostPostings` have been read. */
export function match(corpus: Corpus, query: Query, mostPostings: number): Matches {
  const present = [...query.terms.values()].filter(({ frequency }) => frequency > 0)
  const matches: Matches = new Map()
  let read = 0
  for (const term of present.sort((a, b) => a.frequency - b.frequency).slice(0, RAREST_TERMS)) {
    read += term.frequency
    if (read > mostPostings && matches.size > 0) break
    const counts = new Map<number, number>()
    for (const { seq, count, length } of corpus.postings(term.text)) {
      counts.set(seq, count / (1 + BM25.lengthEffect * (length - 1)))
    }
    matches.set(term, counts)
  }
  return matches
}

/** One term's share of a BM25 score. */
export function termScore({ weight }: QueryTerm, count: number): number {
  return (weight * count * (BM25.saturation + 1)) / (count + BM25.saturation)
}

/** The best `limit` by BM25 that the options allow, the later one first among equals. */
export function candidates(memories: Scope, matches: Matches, options: SearchOptions): Candidate[] {
  const { database } = memories
  const few = savedAs(memories, options.kind)
  const scores = new Map<number, number>()
  for (const [term, counts] of matches) {
    for (const [seq, count] of counts) {
      if (few && !few.has(seq)) continue
      scores.set(seq, (scores.get(seq) ?? 0) + termScore(term, count))
    }
  }
  const found: Candidate[] = []
  for (const [seq, score] of [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0])) {
    if (found.length >= options.limit) break
    const head = database.get<Head>(`SELECT ${HEAD} FROM memories WHERE seq = ?`, seq)
    if (head && isAllowed(head, options)) found.push({ ...head, score })
  }
  return found
}

/** The notes or the lessons, which would otherwise be picked from the turns one row at a time. */
function savedAs({ database, project }: Scope, kind?: Memory['kind']): Set<number> | undefined {
  if (!kind || kind === 'turn') return undefined
  const found = database.get<{ seqs: string }>(
    `SELECT json_group_array(seq) AS seqs FROM memories INDEXED BY memories_saved
     WHERE project IN (?, ?) AND kind = ? AND kind != 'turn'`,
    project,
    USER_WIDE,
    kind,
  )
  return new Set(JSON.parse(found?.seqs ?? '[]'))
}

export function isAllowed({ id, kind, session, at }: Head, options: SearchOptions): boolean {
  const { exceptSession, exceptSince = '', exceptIds } = options
  if (session === exceptSession && at >= exceptSince) return false
  return kind === (options.kind ?? kind) && !exceptIds?.includes(id)
}

/** Nothing if another process has deleted it since it was found. */
export function load({ database }: Scope, { seq, score }: Candidate): Found[] {
  const rows = database.all<Row>('SELECT * FROM memories WHERE seq = ?', seq)
  return rows.map((row) => ({ memory: fromRow(row), score }))
}

/** The first ones, up to and including the one that brings their texts past `length`. */
export function withinLength(found: readonly Found[], length: number): Found[] {
  let left = length
  return found.filter(({ memory }) => {
    const hasRoom = left > 0
    left -= memory.text.length
    return hasRoom
  })
}

export function bestFirst<Item extends { score: number }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => b.score - a.score)
}
