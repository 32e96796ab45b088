import type { Corpus } from './postings.ts'
import { type Term, termsOf } from './terms.ts'

const LONGEST_QUERY = 16_000
const MOST_TERMS = 600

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
  const terms = new Map<string, QueryTerm>()
  for (const term of fromBothEnds(sequence)) {
    if (terms.size === MOST_TERMS) break
    if (terms.has(term.text)) continue
    const frequency = corpus.frequency(term.text)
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
