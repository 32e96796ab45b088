import { irregulars } from './lexicon.ts'

const ENGLISH = /^[a-z]{2,24}$/

/** Applied in order, each to what the one before left. */
const ENDINGS: readonly (readonly [RegExp, string])[] = [
  [/^(..+)ie[sd]$/, '$1y'],
  [/^(..+[^sui])s$/, '$1'],
  [/^(.{4,})ly$/, '$1'],
  [/^(?=...+(?:ing|ed)$)(.*[aeiouy].*?)(?:ing|(?<!e)ed)$/, '$1'],
  [/^(.{4,}?)(?:ment|ness|ful|ship|ity|ance|ence|ure)$/, '$1'],
  [/^(.{4,}?)(?:i[sz]ation|i[sz]er?|iz|ation|ator|ate|at|ive|al)$/, '$1'],
  [/^(.{3,}[st])ion$/, '$1'],
  [/^(...+)e$/, '$1'],
  [/^(..+)y$/, '$1i'],
  [/^(..+)([bgklmnprt])\2$/, '$1$2'],
]

/** What the forms of a lower-case English word have in common. It need not be a word itself. */
export function stem(word: string): string {
  if (!ENGLISH.test(word)) return word
  const base = irregulars().get(word) ?? word
  return ENDINGS.reduce((rest, [ending, kept]) => rest.replace(ending, kept), base)
}
