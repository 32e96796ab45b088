// Passwords that people choose are too short to tell by their randomness. What gives one away is
// its shape, a word dressed up with digits and symbols, and that it stands beside an account.

import { hasBothCases, randomness } from './randomness.ts'
import type { Span } from './spans.ts'
import { anyOf, isIdWord, wordsAround } from './surroundings.ts'

const SHORTEST = 6
const LONGEST = 24
/** Distances in words. A sentence moves on to other things sooner than a command or code does. */
const REACH = 5
const REACH_IN_SENTENCE = 2
const REACH_AFTER = 3

const LETTER = String.raw`[\w!@#$%^&*+.-]`
/** A word with a digit or a capital after its start. Most words have neither. */
const TOKEN = new RegExp(
  String.raw`(?<!${LETTER})${LETTER}[a-z_!@#$%^&*+.-]*[\dA-Z]${LETTER}*`,
  'g',
)
/** What may touch a password: an option before it, and a host or a full stop after it. */
const AROUND = /^(?<option>-[pP])?(?<value>.+?)(?:(?<=[\d!#$%^&*])@[a-z][\w.-]*|\.+)?$/
const ONE_WORD = /^[A-Za-z\d][A-Za-z\d!@#$%^&*+]*$/
/** The other symbols are as common in arithmetic and in URLs. */
const SYMBOL = /[!@#$&]/

/** Such as `Summer2024!`, or `p4ssw0rd` with digits for some of its letters. */
const DRESSED_UP = [
  /^[A-Za-z]{3,}[!@#$%^&*+]?\d+[!@#$%^&*+]*$/,
  /^[A-Za-z]+(?:[013457@$]{1,2}[a-z]+)+\d*[!@#$%^&*+]*$/,
]
const VERSIONED_NAMES = anyOf(`
  sha md base utf aes rsa ed ecdsa pkcs pbkdf argon chacha o?auth https? tls ipv u?int float win arm
  amd rfc iso cve python node java php postgres mysql sqlite ubuntu debian alpine windows log pr issue`)
const NO_PASSWORD = [
  new RegExp(String.raw`^${VERSIONED_NAMES}[@#]?\d`, 'i'),
  /^[\da-f]+$/i,
  /[a-z][!@#$]\d\d?$/,
  // A name in code, such as `Route53Client`.
  /[A-Za-z]{2}\d{0,3}[A-Z][a-z]{3,}$/,
]

const oneOf = (words: string): RegExp => new RegExp(`^${anyOf(words)}$`)
const PASSWORD_WORD = oneOf(`
  .*passw.* passphrase passcode [a-z]*pwd? creds? credentials? psk wifi bcrypt contraseña kennwort senha`)
const ACCOUNT_WORD = oneOf('user(?:name)? login logon account auth root admin(?:istrator)? sa u')
/** What follows one of these is somebody's name. */
const BEFORE_NAME = oneOf('user(?:name)? u as for of host name')

const AFTER_ACCOUNT = [
  /\w@[\w-]+\.[\w.-]+["']?(?:[,:]| \/| and| with)? ?["']?$/,
  /\b(?:log|sign)(?:ged|ed)? ?in (?:as|with|using) /i,
]
const AFTER_PASSWORD_OPTION = /(?<!mkdir)\s-[pPwa] ?["']?$/
/** Two plain words, the second of which does not introduce a value. */
const IN_SENTENCE = /[a-z],? (?!(?:is|was|to|with|now|use) )[a-z]+ $/
const AFTER_USER_NAME = /(?:^|[\s"'=])[\w.-]{2,40}[:/]$/

export function findPasswords(text: string): Span[] {
  const spans: Span[] = []
  for (const token of text.matchAll(TOKEN)) {
    if (token[0].length < SHORTEST || token[0].length > 100) continue
    const { option = '', value = '' } = AROUND.exec(token[0])?.groups ?? {}
    const start = token.index + option.length
    const span: Span = [start, start + value.length]
    if (isShapedLikePassword(value) && isInPlaceOfPassword(text, span)) spans.push(span)
  }
  return spans
}

function isShapedLikePassword(value: string): boolean {
  if (value.length < SHORTEST || value.length > LONGEST || !ONE_WORD.test(value)) return false
  if (NO_PASSWORD.some((pattern) => pattern.test(value))) return false
  if (DRESSED_UP.some((pattern) => pattern.test(value))) return true
  return hasBothCases(value) && randomness(value) >= value.length * (/\d/.test(value) ? 0.4 : 0.8)
}

function isInPlaceOfPassword(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end)
  const { lead, before, after } = wordsAround(text, start, end)
  const [label = ''] = before
  const isQuoted = /["']$/.test(lead)
  const isPartOfSomething = /^[/(=[]|^:\S|^ =/.test(text.slice(end, end + 2))
  if (isPartOfSomething || BEFORE_NAME.test(label) || (isIdWord(label) && !isQuoted)) return false

  const near = before.slice(0, IN_SENTENCE.test(lead) ? REACH_IN_SENTENCE : REACH)
  // Further away, `pass` is what tests do.
  if (label === 'pass') return true
  const nearby = [...near, ...after.slice(0, REACH_AFTER)]
  if (nearby.some((word) => PASSWORD_WORD.test(word))) return true
  if (AFTER_USER_NAME.test(lead) && text[end] === '@') return true

  // Where nothing speaks of a password, it takes two other signs of one.
  const signs = [
    hasBothCases(value),
    SYMBOL.test(value) && /\d/.test(value) && value.length >= 8,
    near.some((word) => ACCOUNT_WORD.test(word)) || AFTER_ACCOUNT.some((each) => each.test(lead)),
    AFTER_PASSWORD_OPTION.test(lead),
    isQuoted && ACCOUNT_WORD.test(label),
  ]
  return signs.filter(Boolean).length >= 2
}
