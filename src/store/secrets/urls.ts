// A webhook's address is its own password. So a random part of a URL's path is taken for a key,
// unless the URL says what it is the id of, as `/orders/ID` and `/commit/ID` do.

import { words } from '../../core/text.ts'
import { COMMIT_OR_DIGEST, hasBothCases, isWord, randomness, UUID } from './randomness.ts'
import type { Span } from './spans.ts'
import { isIdWord, isSecretWord, wordsOf } from './surroundings.ts'

const URL_WITH_PATH = /:\/\/(?<host>[^\s/"'<>`]{1,200})(?<path>\/[\w./:@%+=~-]{12,1000})/g
const NAME = /[\w-]{12,}/g
const PIECE = /[A-Za-z\d]+/g
const ASSET =
  /^[\w.-]{0,40}\.(?:[cm]?js|css|map|html?|png|jpe?g|gif|svg|webp|mp4|woff2?|pdf|zip|t?gz|whl)\b/
const API_VERSION = /\/v\d\/$/

/** Whoever has such a link may do what it names. */
const GRANTS = new Set(
  words(`
    activate calendar confirm feed heartbeat ical incoming ingest invitation invite join magic
    notify ping private push reset share trigger unsubscribe verify`),
)
/** What ids follow, besides a plural such as `orders`. */
const THINGS = new Set(
  words(`
    album artifact blob channel chat compare d design document file gist issue item job page playlist post
    product profile project raw run session task thread track tree user video watch`),
)

export function findKeysInUrls(text: string): Span[] {
  if (!text.includes('://')) return []
  const spans: Span[] = []
  for (const url of text.matchAll(URL_WITH_PATH)) {
    const { host = '', path = '' } = url.groups ?? {}
    const pathStart = url.index + url[0].length - path.length
    for (const name of path.matchAll(NAME)) {
      const start = name.index + lengthOfLeadingWords(name[0])
      const end = name.index + name[0].length
      const value = path.slice(start, end)
      if (!isOpaque(value) || ASSET.test(path.slice(end))) continue
      if (isKey(value, host, path.slice(0, start))) spans.push([pathStart + start, pathStart + end])
    }
  }
  return spans
}

/** As in `session_ID`, or a page's title before its id. */
function lengthOfLeadingWords(name: string): number {
  const first = [...name.matchAll(PIECE)].find(
    ([piece]) => !isWord(piece) && !/^[A-Z]?[a-z]{1,3}$/.test(piece),
  )
  return UUID.test(name) ? 0 : (first?.index ?? name.length)
}

function isOpaque(value: string): boolean {
  if (UUID.test(value) || /^(?=\d*[a-f])[\da-f]{20,}$/i.test(value)) return true
  if (hasBothCases(value)) return value.length >= 12 && randomness(value) >= value.length * 0.6
  return /[a-z\d]{16}/i.test(value) && randomness(value) >= 8
}

function isKey(value: string, host: string, before: string): boolean {
  const label = /([A-Za-z]+)[/_:-]$/.exec(before.slice(-40))?.[1]?.toLowerCase() ?? ''
  if (isIdWord(label) || THINGS.has(label) || host.startsWith('gist.')) return false
  // A repository may have any name, so only the word just before a commit's hash speaks for it.
  const named = COMMIT_OR_DIGEST.test(value) ? [label] : wordsOf(`${host} ${before}`)
  if (named.some((word) => isSecretWord(word) || GRANTS.has(word.replace(/s$/, '')))) return true

  const isTitled = /[A-Za-z]-[A-Za-z]{1,40}-$/.test(before.slice(-50))
  if (isTitled || /^[a-z]+[a-rt-z]s$/.test(label)) return false
  // These forms are nearly always ids, unless there is nothing that they could be the id of.
  const isUsuallyId = UUID.test(value) || COMMIT_OR_DIGEST.test(value)
  return !isUsuallyId || before === '/' || API_VERSION.test(before)
}
