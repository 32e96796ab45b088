// An agent repeats what it was told in private, without the tags. Phrases are compared by digest,
// so that they can be looked for later without being kept.

import { createHash } from 'node:crypto'
import { findPrivate, withoutPrivate } from './private.ts'
import { blankOut, type Span, spanOf } from './spans.ts'

const PHRASE_WORDS = 3
/** More than a prompt that anyone types, and few enough to compare at each event. */
const MOST_PHRASES = 20_000
/** In scripts without spaces, each character counts as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`
const WORD = String.raw`[${UNSPACED}]|(?:[^\P{L}${UNSPACED}]|\p{N}){1,200}`
const TAGS = /<\/?private>/gi

/** The digests of what would give away a prompt's private spans. */
export function privatePhrases(prompt: string): string[] {
  const spans = findPrivate(prompt).toSorted((a, b) => a[0] - b[0])
  if (spans.length === 0) return []
  const open = new Set(withoutPrivate(prompt).toLowerCase().match(wordPattern()))
  const phrases: string[][] = []
  let position = 0
  for (const [start, end] of spans) {
    if (start < position) continue
    position = end
    phrases.push(tellingPhrases(prompt.slice(start, end).replace(TAGS, ' '), open))
  }
  return [...new Set(phrases.flat())].slice(0, MOST_PHRASES).map(digestOf)
}

/** Each word that is telling alone, and each run of three. What was also said openly is neither. */
function tellingPhrases(span: string, open: ReadonlySet<string>): string[] {
  const words = span.match(wordPattern()) ?? []
  const isShort = words.length <= PHRASE_WORDS
  const isTelling = (word: string, index: number): boolean =>
    word.length >= (isShort ? 4 : 8) ||
    (word.length >= 3 && (/\p{N}/u.test(word) || (index > 0 && /\p{Lu}/u.test(word))))
  const length = Math.min(words.length, PHRASE_WORDS)
  const runs = words.slice(length - 1).map((_, index) => words.slice(index, index + length))
  return [...words.filter(isTelling).map((word) => [word]), ...runs]
    .filter((run) => run.some((word) => !open.has(word.toLowerCase())))
    .map((run) => run.join(' ').toLowerCase())
}

/** Replaces each of those phrases with `[redacted]`. */
export function withoutEchoes(text: string, digests: ReadonlySet<string>): string {
  if (digests.size === 0) return text
  const words = [...text.matchAll(wordPattern())]
  const spans: Span[] = []
  for (const [index, first] of words.entries()) {
    let phrase = ''
    for (const word of words.slice(index, index + PHRASE_WORDS)) {
      phrase = `${phrase} ${word[0].toLowerCase()}`.trimStart()
      if (digests.has(digestOf(phrase))) spans.push([first.index, spanOf(word)[1]])
    }
  }
  return blankOut(text, spans)
}

/** Made when needed, since that takes half a millisecond and few sessions have a private span. */
function wordPattern(): RegExp {
  return new RegExp(WORD, 'gu')
}

function digestOf(phrase: string): string {
  return createHash('sha256').update(phrase).digest('hex').slice(0, 10)
}
