// A fingerprint is a hash of a text in lower case, then a hash of it as written. One that has only
// the first part stands for the text in any case. Turns have those, and so has all that version 1
// stored. Spacing never counts.
import { createHash } from 'node:crypto'
import type { Memory } from '../../core/memory.ts'

const CASELESS_LENGTH = 24
const ID_LENGTH = 12

export function fingerprintOf({ kind, text }: { kind?: Memory['kind']; text: string }): string {
  const words = text.replace(/\s+/g, ' ').trim()
  const anyCase = hash(words.toLowerCase(), CASELESS_LENGTH)
  return kind === 'turn' ? anyCase : anyCase + hash(words, ID_LENGTH)
}

export function caseless(fingerprint: string): string {
  return fingerprint.slice(0, CASELESS_LENGTH)
}

export function isSameText(one: string, other: string): boolean {
  return one === other || one === caseless(other) || caseless(one) === other
}

/** From the text, so that a retry, a backfill and another machine all arrive at the same id. */
export function defaultId(fingerprint: string): string {
  return fingerprint.slice(0, ID_LENGTH)
}

/** For a text whose default id is taken by the same words in another case. */
export function caseSensitiveId(fingerprint: string): string {
  return fingerprint.slice(-ID_LENGTH)
}

function hash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length)
}
