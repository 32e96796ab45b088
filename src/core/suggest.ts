import { closest, distance } from 'fastest-levenshtein'

/** A sentence, with its leading space, naming the choice that a typo resembles; else nothing. */
export function didYouMean(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return ''
  const nearest = closest(word, choices)
  const isNear = distance(word, nearest) <= Math.max(2, word.length / 3)
  return isNear ? ` Did you mean ${nearest}?` : ''
}
