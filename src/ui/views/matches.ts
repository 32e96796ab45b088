// Which words of a text match a query. They are compared by their stems, as search does.

import { bothEnds, everyday, soughtTerms } from '../../plugins/memory/search/query.ts'

export type Terms = ReadonlySet<string>

const words = new Intl.Segmenter(undefined, { granularity: 'word' })

export function termsOf(text: string): Terms {
  return new Set(soughtTerms(bothEnds(text)).map((term) => term.text))
}

/** Without the everyday words, which say nothing of why a memory was recalled. */
export function termsOfPrompt(prompt: string): Terms {
  return new Set([...termsOf(prompt)].filter((term) => !everyday().has(term)))
}

/** As the text spells them. */
export function matchingWords(text: string, sought: Terms): string[] {
  if (sought.size === 0) return []
  const distinct = new Set(Array.from(words.segment(text), ({ segment }) => segment))
  return [...distinct].filter((word) => soughtTerms(word).some((term) => sought.has(term.text)))
}

/** Search also finds a text that has one part of a name. That is no answer to who typed the name. */
export function answers(query: string): (text: string) => boolean {
  const typed = bothEnds(query).split(/\s+/).map(soughtTerms)
  if (!typed.flat().some(({ kind }) => kind === 'identifier')) return () => true
  return (text) => {
    const present = new Set(soughtTerms(text).map((term) => term.text))
    return typed.some((terms) => {
      const parts = terms.filter(({ kind }) => kind === 'part')
      const hasWhole = terms.some((term) => term.kind !== 'part' && present.has(term.text))
      return hasWhole || (parts.length > 0 && parts.every((part) => present.has(part.text)))
    })
  }
}
