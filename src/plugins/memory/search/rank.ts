import { DAY_MS } from '../../../core/time.ts'
import { USER_WIDE } from '../memory.ts'
import {
  bestFirst,
  type Candidate,
  candidates,
  type Found,
  HEAD,
  type Head,
  isAllowed,
  load,
  match,
  type SearchOptions,
  withinLength,
} from './candidates.ts'
import { isWithin, type Period, periodOf } from './dates.ts'
import { passagesOf, weightOf } from './passage.ts'
import { Corpus, catchUp } from './postings.ts'
import { parseQuery, type Query } from './query.ts'
import type { Scope } from './scope.ts'
import { inSessions } from './sessions.ts'

const MOST_POSTINGS = 300_000
const POOL = 400
const MOST_READ = 40
const MOST_READ_LENGTH = 400_000
const RECENCY_HALF_LIFE_MS = 30 * DAY_MS
/** Recency tells many similar memories apart. In a store of this size it has half its effect. */
const CROWDED = 2000
const PASSAGE_WIDTH = 40
const BOOST = { date: 1, recency: 0.35, passage: 0.35, phrase: 0.3 }

/** The best matches, however weak: for somebody who asked. */
export function search(memories: Scope, text: string, options: SearchOptions): Found[] {
  catchUp(memories, Number.POSITIVE_INFINITY)
  const corpus = new Corpus(memories)
  const query = parseQuery(corpus, text)
  const period = periodOf(query.text, Date.now())
  const matches = match(corpus, query, MOST_POSTINGS)
  const pool = candidates(memories, matches, { ...options, limit: Math.max(POOL, options.limit) })
  const scored = pool.length > 0 ? inSessions(memories, matches, pool) : during(memories, period)
  const allowed = scored.filter((head) => isAllowed(head, options))

  const newest = allowed.reduce((latest, { at }) => Math.max(latest, Date.parse(at)), 0)
  const timeliness = timelinessIn(period, newest, corpus.size)
  const timed = allowed.map((head) => ({
    ...head,
    score: head.score * timeliness(head.at),
  }))
  const found = bestFirst(timed)
    .slice(0, Math.max(MOST_READ, options.limit))
    .flatMap((candidate) => load(memories, candidate))
  for (const each of withinLength(found.slice(0, MOST_READ), MOST_READ_LENGTH)) {
    each.score += closeness(each.memory.text, query) * timeliness(each.memory.at)
  }
  return bestFirst(found).slice(0, options.limit)
}

/** A factor. Age counts from the newest match, so that a pause in the work changes no ranking. */
function timelinessIn(
  period: Period | undefined,
  newest: number,
  size: number,
): (at: string) => number {
  if (period) return (at) => (isWithin(period, Date.parse(at)) ? 1 + BOOST.date : 1)
  const boost = (BOOST.recency * size) / (size + CROWDED)
  return (at) => 1 + boost * 0.5 ** ((newest - Date.parse(at)) / RECENCY_HALF_LIFE_MS)
}

/** Rewards the words for standing together, and in the query's order. */
function closeness(text: string, query: Query): number {
  const scores = passagesOf(text, query, PASSAGE_WIDTH).map(
    ({ terms, inPhrase }) => BOOST.passage * weightOf(terms) + BOOST.phrase * weightOf(inPhrase),
  )
  return Math.max(...scores)
}

/** For a query such as "yesterday", where the date is all there is to go by. */
function during({ database, project }: Scope, period: Period | undefined): Candidate[] {
  if (!period) return []
  const heads = database.all<Head>(
    `SELECT ${HEAD} FROM memories
     WHERE project IN (?, ?) AND at >= ? AND at < ? AND superseded_by IS NULL
     ORDER BY at DESC LIMIT ${POOL}`,
    project,
    USER_WIDE,
    new Date(period.from).toISOString(),
    new Date(period.to).toISOString(),
  )
  return heads.map((head) => ({ ...head, score: 1 }))
}
