// An answer often lacks the words of its question, which the turns around it have.

import { type Candidate, HEAD, type Head, type Matches, termScore } from './candidates.ts'
import type { Scope } from './scope.ts'
import { sum } from './sum.ts'

const MOST_EXPANDED = 60
/** How much a memory's words count for the first and second memory after it, and before it. */
const LENT = { after: [0.5, 0.25], before: [0.25, 0.15] }
/** How much a session's score adds, and how much each memory's words count in it. */
const SESSION = { share: 0.8, count: 0.5 }

/** Scores each memory with the words around it and its whole session. Neighbours join the list. */
export function inSessions(memories: Scope, matches: Matches, pool: Candidate[]): Candidate[] {
  const heads = new Map<number, Head>(pool.map((head) => [head.seq, head]))
  const lenders = new Map<number, [seq: number, share: number][]>()
  for (const head of pool.slice(0, MOST_EXPANDED)) {
    for (const side of ['after', 'before'] as const) {
      for (const [distance, neighbour] of neighbours(memories, head, side).entries()) {
        heads.set(neighbour.seq, neighbour)
        const known = lenders.get(neighbour.seq) ?? []
        lenders.set(neighbour.seq, [...known, [head.seq, LENT[side][distance] ?? 0]])
      }
    }
  }
  const scoreOf = (shares: [seq: number, share: number][]): number =>
    sum(matches, ([term, counts]) => {
      const count = sum(shares, ([seq, share]) => share * (counts.get(seq) ?? 0))
      return termScore(term, count)
    })

  const members = new Map<string | number, [seq: number, share: number][]>()
  for (const head of heads.values()) {
    const shares = members.get(sessionOf(head)) ?? []
    shares.push([head.seq, SESSION.count])
    members.set(sessionOf(head), shares)
  }
  const sessions = new Map([...members].map(([session, shares]) => [session, scoreOf(shares)]))
  return [...heads.values()].map((head) => {
    const local = scoreOf([[head.seq, 1], ...(lenders.get(head.seq) ?? [])])
    return { ...head, score: local + SESSION.share * (sessions.get(sessionOf(head)) ?? 0) }
  })
}

/** A memory without a session is one of its own. */
function sessionOf({ session, seq }: Head): string | number {
  return session ?? seq
}

/** The nearest first. */
function neighbours({ database }: Scope, head: Head, side: keyof typeof LENT): Head[] {
  if (head.session === null) return []
  const nearest = side === 'after' ? 'seq > ? ORDER BY seq' : 'seq < ? ORDER BY seq DESC'
  return database.all<Head>(
    `SELECT ${HEAD} FROM memories INDEXED BY memories_by_session
     WHERE session = ? AND project = ? AND superseded_by IS NULL AND ${nearest}
     LIMIT ${LENT[side].length}`,
    ...[head.session, head.project, head.seq],
  )
}
