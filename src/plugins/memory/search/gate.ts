// Whether a memory is worth an interruption. A BM25 score grows with the store and the prompt, so
// evidence is counted in another unit: one ordinary word that no other memory has is about 1.

import type { Memory } from '../../../core/memory.ts'
import {
  bestFirst,
  candidates,
  type Found,
  load,
  match,
  type SearchOptions,
  withinLength,
} from './candidates.ts'
import { type Passage, passagesOf } from './passage.ts'
import { Corpus, catchUp } from './postings.ts'
import { everyday, parseQuery, type Query, type QueryTerm, soughtTerms } from './query.ts'
import type { Scope } from './scope.ts'
import { sum } from './sum.ts'
import type { Term } from './terms.ts'
import {
  isAboutOtherPullRequest,
  type Situation,
  weightInSituation,
  weightOfAge,
} from './weights.ts'

const MOST_POSTINGS = 20_000
const CATCH_UP_MS = 500
const POOL = 60
const MOST_READ = 15
const MOST_READ_LENGTH = 60_000
const PASSAGE_WIDTH = 60
const WORTH: Record<Term['kind'] | 'everyday', number> = {
  identifier: 2,
  word: 1,
  part: 0.6,
  pair: 0.6,
  character: 0,
  everyday: 0.25,
}
const ENOUGH = 0.65
/** Chance matches come more easily in a large store, so each tenfold growth raises the bar. */
const MORE_PER_TENFOLD = 0.1
/** One shared word is the commonest accident, so the first counts for less. */
const FIRST_WORD_DISCOUNT = 0.3
const OPENING_BONUS = 0.3
const OPENING_LENGTH = 100
/** A memory far weaker than the best one only dilutes it. */
const SHARE_OF_BEST = 0.75
const PHRASE_BONUS = 0.3
const COVERAGE_POWER = 0.35
const SENTENCES_POWER = 0.5
/** A longer prompt, such as a plan, shares many words with any work nearby. Only its sentences count. */
const MOST_SENTENCES = 20
/** A prompt worth this much has so many chances to match that its evidence counts half. */
const LONG_PROMPT = 15
/** Added to the store's size, so that a word is still rare in a store of one. */
const IMAGINED_MEMORIES = 30
/** A later memory is on the same subject if it has this much of what an earlier one matched. */
const SAME_SUBJECT = 0.6

interface Judged extends Found {
  /** The query's terms in the passage that matches best. */
  terms: QueryTerm[]
}

/**
 * Only matches good enough to interrupt with, for a prompt. Usually there are none. The latest word
 * on each one's subject comes with it, since it may have reversed a decision.
 */
export function recall(
  memories: Scope,
  prompt: string,
  options: SearchOptions & Situation,
): Found[] {
  catchUp(memories, CATCH_UP_MS)
  const corpus = new Corpus(memories)
  if (corpus.size === 0) return []
  const query = parseQuery(corpus, prompt)
  const newest = newestTime(memories)
  const matches = match(corpus, query, MOST_POSTINGS)
  // What the agent has been shown still competes, or each prompt would bring up the next best.
  const pool = candidates(memories, matches, { ...options, exceptIds: [], limit: POOL })
  const timed = pool.map((head) => ({ ...head, score: head.score * weightOfAge(head, newest) }))
  const loaded = bestFirst(timed)
    .slice(0, MOST_READ)
    .flatMap((candidate) => load(memories, candidate))
    .filter(({ memory }) => !isAboutOtherPullRequest(memory, query.text))

  const readings = readingsOf(query)
  const judged = withinLength(loaded, MOST_READ_LENGTH).map(({ memory }) => {
    const { score, terms } = bestPassageOf(memory, query, readings)
    const weight = weightOfAge(memory, newest) * weightInSituation(memory, options)
    return { memory, terms, score: score * weight }
  })
  const [best] = bestFirst(judged)
  const enough = ENOUGH + MORE_PER_TENFOLD * Math.max(0, Math.log10(corpus.size / 100))
  if (!best || best.score < enough) return []
  const bar = Math.max(enough, SHARE_OF_BEST * best.score)
  const chosen = new Set<Judged>()
  for (const each of bestFirst(judged.filter(({ score }) => score >= bar))) {
    const added = [each, latestOnSubject(each, judged, query)]
    const isTooMany = new Set([...chosen, ...added]).size > options.limit
    if (isTooMany && chosen.size > 0) break
    for (const found of added) chosen.add(found)
  }
  return [...chosen]
    .slice(-options.limit)
    .filter(({ memory }) => !options.exceptIds?.includes(memory.id))
}

function newestTime({ database, project }: Scope): number {
  const query = 'SELECT max(at) AS at FROM memories WHERE project = ?'
  // An imported memory may be dated in the future.
  return Math.min(
    Date.now(),
    Date.parse(database.get<{ at: string }>(query, project)?.at ?? '') || 0,
  )
}

function bestPassageOf(memory: Memory, query: Query, readings: Reading[]): Omit<Judged, 'memory'> {
  const { text, files = [], when = '' } = memory
  const opening = openingOf(text, query)
  const passages = passagesOf([...files, when, text].join('\n'), query, PASSAGE_WIDTH)
  const scored = passages.map((passage) => ({
    terms: passage.terms,
    score: Math.max(...readings.map((reading) => evidence(passage, opening, reading))),
  }))
  return bestFirst(scored)[0] ?? { terms: [], score: 0 }
}

function latestOnSubject(earlier: Judged, all: readonly Judged[], { size }: Query): Judged {
  const worth = (terms: QueryTerm[]): number => sum(terms, (term) => worthOf(term, size))
  const isOnSubject = ({ terms }: Judged): boolean =>
    worth(terms.filter((term) => earlier.terms.includes(term))) >=
    SAME_SUBJECT * worth(earlier.terms)
  return all
    .filter(isOnSubject)
    .reduce((latest, each) => (each.memory.at > latest.memory.at ? each : latest), earlier)
}

/** The query's terms in a title or a turn's question, which says what the memory is about. */
function openingOf(text: string, query: Query): Set<QueryTerm> {
  const [line = ''] = text.slice(0, OPENING_LENGTH).split('\n')
  return new Set(soughtTerms(line).flatMap((term) => query.terms.get(term.text) ?? []))
}

/** The whole prompt or one sentence of it. */
interface Reading {
  worth: Map<QueryTerm, number>
  total: number
  /** The more sentences there are, the likelier one of them matches by chance. */
  discount: number
}

function readingsOf(query: Query): Reading[] {
  const read = (text: string, discount: number): Reading => {
    const terms = soughtTerms(text).flatMap((term) => query.terms.get(term.text) ?? [])
    const worth = new Map(terms.map((term) => [term, worthOf(term, query.size)]))
    return { worth, total: sum(worth.values(), Number), discount }
  }
  const sentences = [...new Set(query.text.split(/[.?!]\s|[\n。？！]/))]
  const discount = sentences.length ** -SENTENCES_POWER
  const whole = sentences.length <= MOST_SENTENCES ? [read(query.text, 1)] : []
  return [...whole, ...sentences.map((sentence) => read(sentence, discount))]
}

function worthOf({ text, kind, frequency }: QueryTerm, size: number): number {
  const imagined = size + IMAGINED_MEMORIES
  const rarity = Math.log(imagined / Math.max(1, frequency)) / Math.log(imagined)
  const isEveryday = everyday().has(text) || /^(?:\d{1,3}|[a-z]|\p{sc=Hiragana}+)$/u.test(text)
  return WORTH[isEveryday ? 'everyday' : kind] * rarity
}

/** What the two share, lessened by how much of the prompt the passage does not speak of. */
function evidence(
  { terms, inPhrase }: Passage,
  opening: Set<QueryTerm>,
  { worth, total, discount }: Reading,
): number {
  const worthIn = (term: QueryTerm): number => worth.get(term) ?? 0
  const shared = sum(terms, worthIn)
  if (shared === 0) return 0
  const inOpening = terms.filter((term) => opening.has(term))
  const bonus = PHRASE_BONUS * sum(inPhrase, worthIn) + OPENING_BONUS * sum(inOpening, worthIn)
  const amount = shared + bonus - FIRST_WORD_DISCOUNT * Math.min(1, Math.max(...terms.map(worthIn)))
  return (amount * (shared / total) ** COVERAGE_POWER * discount) / (1 + total / LONG_PROMPT)
}
