import { EVERYDAY, lazy } from './lexicon.ts'
import type { Corpus } from './postings.ts'
import { type Term, termsOf } from './terms.ts'

const LONGEST_QUERY = 16_000
const MOST_TERMS = 600
/** Everyday words cost the most to count, and past this many terms they no longer decide anything. */
const MANY_TERMS = 32
const EVERYDAY_SHARE = 0.05

export const everyday = lazy(() => new Set(soughtTerms(EVERYDAY).map(({ text }) => text)))

export interface QueryTerm extends Term {
  /** How many memories have it. */
  frequency: number
  /** Inverse document frequency. */
  weight: number
}

export interface Query {
  text: string
  size: number
  terms: Map<string, QueryTerm>
  /** Each two terms that stand side by side. */
  phrases: Set<string>
}

export function parseQuery(corpus: Corpus, whole: string): Query {
  const text = bothEnds(whole)
  const sequence = soughtTerms(text)
  const distinct = new Map(fromBothEnds(sequence).map((term) => [term.text, term]))
  const kept = [...distinct.values()].slice(0, MOST_TERMS)
  const isGuessed = (term: Term): boolean => kept.length > MANY_TERMS && everyday().has(term.text)
  const counted = corpus.frequencies(kept.flatMap((term) => (isGuessed(term) ? [] : term.text)))

  const terms = new Map<string, QueryTerm>()
  for (const term of kept) {
    const frequency = isGuessed(term)
      ? Math.ceil(corpus.size * EVERYDAY_SHARE)
      : (counted.get(term.text) ?? 0)
    const weight = Math.log(1 + (corpus.size - frequency + 0.5) / (frequency + 0.5))
    terms.set(term.text, { ...term, frequency, weight })
  }
  const phrases = new Set(sequence.map((term, index) => phrase(sequence[index - 1], term)))
  return { text, size: corpus.size, terms, phrases }
}

/** Around a long paste, the request comes first or last. */
export function bothEnds(text: string): string {
  if (text.length <= LONGEST_QUERY) return text
  return `${text.slice(0, LONGEST_QUERY / 2)}\n${text.slice(-LONGEST_QUERY / 2)}`
}

/** A character is sought only where it stands alone; pairs say more. */
export function soughtTerms(text: string): Term[] {
  return termsOf(text).filter(({ kind }) => kind !== 'character')
}

export function phrase(first: Term | undefined, second: Term): string {
  return `${first?.text ?? ''} ${second.text}`
}

function fromBothEnds(terms: Term[]): Term[] {
  return terms.flatMap((term, index) => [term, terms.at(-1 - index) ?? term])
}
