// Secrets of no known form. The more random a value is, the less its surroundings need to say.

import { COMMIT_OR_DIGEST, hasBothCases, isWord, randomness, UUID } from './randomness.ts'
import { type Span, spanOf } from './spans.ts'
import { surroundingsOf } from './surroundings.ts'

const SHORTEST = 8
/** Distances in words from a mention of a secret. */
const BESIDE = 3
const NEAR = 14
const ANYWHERE = Number.POSITIVE_INFINITY

/** Printable ASCII, up to a quote or to what separates a name from its value. */
const CHUNK = /[\w!#$%&()*+./;?@[\]^{}~-]{8,}/g
const PIECE = /[A-Za-z\d]+/g
const URL_ESCAPE = /%[\dA-F]{2}/g
const HEX = /^(?=\d*[a-f])[\da-f]+$/i
/** The usual length of a key in hex. Git's and Docker's ids have others. */
const HEX_KEY_LENGTH = 32
/** Up to three words or acronyms, such as `pbkdf2Sync` or `JSONRPCMessage`. */
const SHORT_NAME = /^(?:[a-z]{2,20}\d?|[A-Z]{1,12})(?:[A-Z][a-z]{1,20}|[A-Z]{2,6}\d?$){1,2}$/
const SERIAL = /^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,}$/
const AFTER_VARIABLE = /\b[A-Z][A-Z\d_]{2,40}(?:=|: | = | )["']?$/
const AFTER_FOLDER = /(?:^|[\w~.*}-])\/[\w.@-]*\/[\w.-]*$|(?:^|[\s"'`(=~.])\/[\w.-]*$|\\[\w.-]*$/
const AFTER_URL = /:\/\/\S*$/
/** Such as `-P` or `-w`. Too many programs take a password that way to list them. */
const AFTER_SHORT_OPTION = /\s-[A-Za-z] ?["']?$/
const BEFORE_REST_OF_PATH = /^(?:\.[a-z]{1,10}\b|\/[\w.])/

export function findRandomValues(text: string): Span[] {
  const spans: Span[] = []
  for (const chunk of text.matchAll(CHUNK)) {
    for (const candidate of candidatesIn(text, chunk)) {
      if (isSecret(text, candidate)) spans.push(withPadding(text, candidate))
    }
  }
  return spans
}

/** The stretches between the words of a chunk, so that `KEY@db.example` loses only the key. */
function candidatesIn(text: string, chunk: RegExpExecArray): Span[] {
  const runs: Span[][] = [[]]
  for (const piece of chunk[0].matchAll(PIECE)) {
    const [start, end] = spanOf(piece)
    if (isWord(piece[0])) runs.push([])
    else runs.at(-1)?.push([chunk.index + start, chunk.index + end])
  }
  // A short word counts only at an end, as a prefix or an extension: inside, it may be chance.
  const isTelling = (piece: Span): boolean => !/^(?:[a-z]{2,4}|v\d)$/.test(text.slice(...piece))
  return runs.flatMap((run): Span[] => {
    const start = run.find(isTelling)?.[0] ?? 0
    const end = run.findLast(isTelling)?.[1] ?? 0
    return end - start >= SHORTEST ? [[start, end]] : []
  })
}

function isSecret(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end)
  const lead = text.slice(Math.max(0, start - 100), start)
  const reach = reachOf(value, lead)
  if (reach === 0) return false
  const { distance, isPublic } = surroundingsOf(text, start, end)
  // `md5sum` prints two spaces and a file's name.
  if (isPublic || (HEX.test(value) && /^ {2}[\w./-]/.test(text.slice(end, end + 3)))) return false
  const isInPath = AFTER_FOLDER.test(lead) || BEFORE_REST_OF_PATH.test(text.slice(end, end + 12))
  if (!isInPath) return distance <= reach
  // Builds, caches and documents have random names, so a path needs a mention of a secret.
  return value.length >= 16 && distance <= Math.min(reach, AFTER_URL.test(lead) ? NEAR : 1)
}

/** How far away a mention of a secret may be for this value to be one. */
function reachOf(value: string, lead: string): number {
  if (UUID.test(value) || COMMIT_OR_DIGEST.test(value) || SERIAL.test(value)) return BESIDE
  const bits = randomness(value.replace(URL_ESCAPE, ' '))
  if (hasBothCases(value)) {
    const reach = reachOfMixedCase(value, bits)
    return reach === NEAR && AFTER_SHORT_OPTION.test(lead) ? ANYWHERE : reach
  }
  // In one case, random text is as often an id or a hash.
  const isHex = HEX.test(value)
  if (!/[a-z\d]{12}/i.test(value) || (!isHex && bits < 8)) return 0
  if (value.length < 16) return isHex ? 1 : BESIDE
  return (isHex && value.length === HEX_KEY_LENGTH) || AFTER_VARIABLE.test(lead) ? ANYWHERE : NEAR
}

function reachOfMixedCase(value: string, bits: number): number {
  if (bits < 13 && SHORT_NAME.test(value)) return 0
  const { length } = value
  const density = bits / length
  if (length >= 14 && bits >= 11 && density >= 0.6) return ANYWHERE
  if (length >= 12 && bits >= 7 && density >= 0.45) return NEAR
  const hasDigitInside = /\d[a-z]/i.test(value)
  return bits >= 6 && density >= (hasDigitInside ? 0.35 : 0.7) ? BESIDE : 0
}

/** With the symbols that a password ends in, and base64's padding. */
function withPadding(text: string, [start, end]: Span): Span {
  const padding = /^[!#$%^+~=]*/.exec(text.slice(end, end + 4))?.[0] ?? ''
  return [start, end + padding.length]
}
