import { phrase, type Query, type QueryTerm, soughtTerms } from './query.ts'
import { sum } from './sum.ts'

/** What one stretch of a text shares with a query. */
export interface Passage {
  terms: QueryTerm[]
  /** The terms that also follow the same term as in the query. */
  inPhrase: QueryTerm[]
}

/** Stretches of `width` terms that overlap by half, so that words far apart do not add up. */
export function passagesOf(text: string, query: Query, width: number): Passage[] {
  const sequence = soughtTerms(text)
  const passages: Passage[] = []
  for (let start = 0; start === 0 || start + width / 2 < sequence.length; start += width / 2) {
    const stretch = sequence.slice(start, start + width)
    const terms = new Set<QueryTerm>()
    const inPhrase = new Set<QueryTerm>()
    for (const [index, term] of stretch.entries()) {
      const sought = query.terms.get(term.text)
      if (!sought) continue
      terms.add(sought)
      if (index > 0 && query.phrases.has(phrase(stretch[index - 1], term))) inPhrase.add(sought)
    }
    passages.push({ terms: [...terms], inPhrase: [...inPhrase] })
  }
  return passages
}

export function weightOf(terms: Iterable<QueryTerm>): number {
  return sum(terms, ({ weight }) => weight)
}
