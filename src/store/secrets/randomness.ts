/** The letters that follow each letter in 98% of the pairs in English words and names in code. */
const FOLLOWERS: Readonly<Record<string, string>> = {
  a: 'bcdfgiklmnprstuvwxy',
  b: 'aeijlorsuy',
  c: 'acehiklortu',
  d: 'adeilorsuy',
  e: 'acdefgijlmnopqrstvwxy',
  f: 'aefilorstuy',
  g: 'aehilnorstu',
  h: 'aeiorstu',
  i: 'abcdefglmnoprstvz',
  j: 'eos',
  k: 'eins',
  l: 'adefilostuvy',
  m: 'abeimopsu',
  n: 'acdefgiklnopstuvy',
  o: 'abcdefgijklmnoprstuvw',
  p: 'adeiloprstuy',
  q: 'u',
  r: 'acdefgiklmnorstuvy',
  s: 'acehiklopstuwy',
  t: 'acdefhiloprstuwy',
  u: 'abcdefgilmnprst',
  v: 'aeio',
  w: 'aehinors',
  x: 'aceipt',
  y: 'lnopst',
  z: 'e',
}

// Each weight is roughly how many bits likelier the pair is in random text than in words.
const USUAL_PAIR = -1
const UNUSUAL_PAIR = 3
const CAPITAL_INSIDE = 1.5
const LETTER_BESIDE_DIGIT = 2
const SYMBOL = 2

const PASSWORD_SYMBOLS = '!@#$%^&*+~?;'

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i
export const COMMIT_OR_DIGEST = /^(?:[\da-f]{40}|[\da-f]{64})$/

type CharacterClass = 'lower' | 'upper' | 'digit' | 'other'

function classOf(character: string): CharacterClass {
  if (character >= 'a' && character <= 'z') return 'lower'
  if (character >= 'A' && character <= 'Z') return 'upper'
  return character >= '0' && character <= '9' ? 'digit' : 'other'
}

export function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text)
}

/**
 * The evidence, in bits, that a text was drawn at random and not made of words. Counting distinct
 * characters cannot tell: `getUserByName` has as many as a password of its length.
 */
export function randomness(text: string): number {
  const isMixed = hasBothCases(text)
  let bits = 0
  for (let index = 1; index < text.length; index++) {
    bits += weighPair(text.charAt(index - 1), text.charAt(index), isMixed)
  }
  return bits
}

export function isWord(piece: string): boolean {
  if (piece.length < 4 || /^[\da-f]+$/.test(piece)) return false
  const isSpelled = /^(?:[A-Z]?[a-z]+|[A-Z]+)$/.test(piece)
  return randomness(piece) < (isSpelled ? piece.length / 4 : -1) && !/\d[a-z]+\d/i.test(piece)
}

function weighPair(first: string, second: string, isMixed: boolean): number {
  const from = classOf(first)
  const to = classOf(second)
  if (to === 'other') return from !== 'other' && PASSWORD_SYMBOLS.includes(second) ? SYMBOL : 0
  if (from === 'other') return 0
  if (from === 'digit' || to === 'digit') return from === to ? 0 : LETTER_BESIDE_DIGIT
  if (from === 'lower' && to === 'upper') return CAPITAL_INSIDE
  // An alphabet written out is no more random than a word.
  const isInOrder = second.charCodeAt(0) === first.charCodeAt(0) + 1
  const isUsual = isInOrder || FOLLOWERS[first.toLowerCase()]?.includes(second.toLowerCase())
  if (!isUsual) return UNUSUAL_PAIR
  return isMixed && to === 'upper' ? USUAL_PAIR + CAPITAL_INSIDE : USUAL_PAIR
}
