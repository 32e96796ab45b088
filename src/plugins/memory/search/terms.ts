import QuickLRU from 'quick-lru'
import { stopwords } from './lexicon.ts'
import { stem } from './stem.ts'

/** What is indexed and looked up. A change to how text becomes terms needs `REINDEX` as a migration. */
export interface Term {
  text: string
  /**
   * `identifier`: a whole name, path or code. `part`: a word within one.
   * `pair` and `character`: from a script that puts no spaces between words.
   */
  kind: 'word' | 'identifier' | 'part' | 'pair' | 'character'
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`
const PLAIN_WORD = /^[A-Z]?[a-z]+$/
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`
// Every repeat is bounded, so that a megabyte without a space costs no more than prose.
const TOKEN = String.raw`[${UNSPACED}]{1,200}|${LETTER}{1,80}(?:(?:[\-.\/\\]|_{1,2}|::)${LETTER}{1,80}){0,15}`
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u')
const HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
/** A path splits into names, a name at its dots, and so on down to words. */
const JOINTS = [/[/\\]/, /\.|::/, /[-_]+/, HUMP]
const LOOKS_LIKE_CODE = /\p{L}.*[_./\\:]..|\p{Ll}\p{Lu}|\p{L}\d\d|^E[A-Z]{5,}$/u

const MOST_CACHED = 4000
/** A longer key would be a slice, which keeps its whole text alive. */
const LONGEST_CACHED = 12
const cache = new QuickLRU<string, readonly Term[]>({ maxSize: MOST_CACHED })
let tokens: RegExp | undefined

/** In the order of the text, repeats included, stopwords left out. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = []
  // It takes a millisecond to compile, which a tool call should not pay.
  tokens ??= new RegExp(TOKEN, 'gv')
  for (const token of withoutAccents(text).match(tokens) ?? []) terms.push(...cached(token))
  return terms
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
}

function cached(token: string): readonly Term[] {
  const known = cache.get(token)
  if (known) return known
  const terms = ofToken(token)
  if (token.length <= LONGEST_CACHED) cache.set(token, terms)
  return terms
}

function ofToken(token: string): Term[] {
  // Most tokens are plain words, which need none of the costlier patterns.
  if (PLAIN_WORD.test(token)) return ofWord(token.toLowerCase())
  return STARTS_UNSPACED.test(token) ? ofUnspaced(token) : ofSpaced(token)
}

function ofWord(word: string): Term[] {
  return stopwords().has(word) ? [] : [{ text: stem(word), kind: 'word' }]
}

function ofUnspaced(run: string): Term[] {
  const characters = [...run]
  if (characters.length === 1) return [{ text: run, kind: 'part' }]
  return characters.flatMap((character, index): Term[] => {
    const alone: Term = { text: character, kind: 'character' }
    const next = characters[index + 1]
    return next ? [alone, { text: character + next, kind: 'pair' }] : [alone]
  })
}

function asPart(term: Term): Term {
  return term.kind === 'word' ? { ...term, kind: 'part' } : term
}

/** The whole has no joints left in it, so that `lock_ttl` and `lockTtl` are one term. */
function ofSpaced(token: string): Term[] {
  const whole = token.replace(/[-_./\\:]/g, '').toLowerCase()
  const joint = JOINTS.find((each) => each.test(token))
  const parts = joint ? token.split(joint).flatMap(cached).map(asPart) : []
  if (stopwords().has(whole)) return parts
  const plainKind = joint ? 'part' : 'word'
  const kind = LOOKS_LIKE_CODE.test(token) ? 'identifier' : plainKind
  return [{ text: stem(whole), kind }, ...parts]
}
