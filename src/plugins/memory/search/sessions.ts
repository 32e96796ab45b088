// An answer often lacks the words of its question, which the turns around it have.

import { type Candidate, HEAD, type Head, type Matches, termScore } from './candidates.ts'
import type { Scope } from './scope.ts'
import { sum } from './sum.ts'

const MOST_EXPANDED = 60
/** How much a memory's words count for the one after it, and for the one before. */
const LENT = { after: 0.5, before: 0.25 }
/** How much each memory's words count in the score of its session. */
const IN_SESSION = 0.5

/** Scores each memory with the words around it and its whole session. Neighbours join the list. */
export function inSessions(memories: Scope, matches: Matches, pool: Candidate[]): Candidate[] {
  const heads = new Map<number, Head>(pool.map((head) => [head.seq, head]))
  const lenders = new Map<number, [seq: number, share: number][]>()
  for (const head of pool.slice(0, MOST_EXPANDED)) {
    for (const side of ['after', 'before'] as const) {
      for (const neighbour of neighbours(memories, head, side)) {
        heads.set(neighbour.seq, neighbour)
        const known = lenders.get(neighbour.seq) ?? []
        lenders.set(neighbour.seq, [...known, [head.seq, LENT[side]]])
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
    shares.push([head.seq, IN_SESSION])
    members.set(sessionOf(head), shares)
  }
  const sessions = new Map([...members].map(([session, shares]) => [session, scoreOf(shares)]))
  return [...heads.values()].map((head) => {
    const local = scoreOf([[head.seq, 1], ...(lenders.get(head.seq) ?? [])])
    return { ...head, score: local + (sessions.get(sessionOf(head)) ?? 0) }
  })
}

/** A memory without a session is one of its own. */
function sessionOf({ session, seq }: Head): string | number {
  return session ?? seq
}

/** The nearest one, if there is any. */
function neighbours({ database }: Scope, head: Head, side: keyof typeof LENT): Head[] {
  if (head.session === null) return []
  const nearest = side === 'after' ? 'seq > ? ORDER BY seq' : 'seq < ? ORDER BY seq DESC'
  return database.all<Head>(
    `SELECT ${HEAD} FROM memories INDEXED BY memories_by_session
     WHERE session = ? AND project = ? AND superseded_by IS NULL AND ${nearest}
     LIMIT 1`,
    head.session,
    head.project,
    head.seq,
  )
}
