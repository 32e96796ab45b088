// What the words around a value say about it.

const REACH_BEFORE = 160
const REACH_AFTER = 50
const WORDS_AFTER = 5
/** A mention after the value says less than one before it. */
const AFTER_PENALTY = 2
/** A word such as "commit" speaks only for a value this many words later, in the same clause. */
const PUBLIC_REACH = 3

const WORD = /[A-Z]?[a-z\u00e0-\u00ff]+\d*|[A-Z]+\d*(?![a-z])|[\u0400-\ud7ff]+/g
const END_OF_CLAUSE = /[\n;]|[,.] /

export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

/** Parts of words, so that `PGPASSWORD` counts. */
const SECRET = new RegExp(
  anyOf(String.raw`
    passw passphrase passcode secret token credential apikey bearer keys?\d*$ pwd?\d*$
    contraseña kennwort wachtwoord пароль токен ключ 密码 密碼 密钥 令牌 パスワード トークン 비밀번호`),
)
/** These are as often the subject of ordinary work, so they count as twice as far. */
const HINT_WORDS = anyOf(`
  .*pass .*auth authoriz.* authenticate identified creds? secure login cookies? .*sess(?:ion)?id
  salt pepper psk pin otp totp hmac jwt sig sign(?:er|ing|ature)? encrypt(?:ion)? dsn pat bot
  (?:web)?hooks? licen[cs]e passe senha clave admin recovery`)
const HINT = new RegExp(`^${HINT_WORDS}$`)

const DIGEST_WORDS = anyOf(String.raw`
  sha\d* md5(?:sum)? h1 hash(?:es)? digests? checksums? integrity etag fingerprint thumbprint`)
const ID_WORDS = anyOf(String.raw`
  u?u?ids? guid commits? rev revision ref head checkpoint version tag build container trace span
  request req msg toolu call ses cus price did cid tx address public pub pubkey rsa ed25519 nistp\d+
  base64`)
const DIGEST = new RegExp(`^${DIGEST_WORDS}$`)
const ID = new RegExp(`^${ID_WORDS}$`)
/** Keys that look things up, and open nothing. */
const LOOKUP_KEY = /^(?:cache|primary|foreign|sort|partition|object|idempotency|public|host) keys?$/
const SECRET_ID = /^(?:secret|token|password) (?:id|hash)$/

export interface Surroundings {
  /** How many words away a secret is spoken of: 1 for the word before, and Infinity for none. */
  distance: number
  /** Whether it is called an id, a hash or the like. */
  isPublic: boolean
}

/** The text just before a value, and the words on either side of it, nearest first. */
export function wordsAround(
  text: string,
  start: number,
  end: number,
): { lead: string; before: string[]; after: string[] } {
  const lead = text.slice(Math.max(0, start - REACH_BEFORE), start)
  const after = wordsOf(text.slice(end, end + REACH_AFTER).split(END_OF_CLAUSE)[0])
  return { lead, before: wordsOf(lead).reverse(), after }
}

export function surroundingsOf(text: string, start: number, end: number): Surroundings {
  const { lead, before, after } = wordsAround(text, start, end)
  const clause = wordsOf(lead.split(END_OF_CLAUSE).at(-1)).reverse()
  const distance = Math.min(
    distanceToSecret(before),
    distanceToSecret(after.slice(0, WORDS_AFTER)) + AFTER_PENALTY,
  )
  const labelAt = distanceTo(clause, (word, index) => {
    const pair = `${clause[index + 1]} ${word}`
    if (SECRET_ID.test(pair)) return false
    return DIGEST.test(word) || (index < PUBLIC_REACH && (ID.test(word) || LOOKUP_KEY.test(pair)))
  })
  const secretAt = distanceTo(clause, isSecretWord)
  return { distance, isPublic: Number.isFinite(labelAt) && labelAt <= secretAt }
}

export function isSecretWord(word: string): boolean {
  return SECRET.test(word) || HINT.test(word)
}

export function isIdWord(word: string): boolean {
  return ID.test(word) || DIGEST.test(word)
}

export function wordsOf(text = ''): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase())
}

function distanceToSecret(words: string[]): number {
  return Math.min(
    distanceTo(words, (word) => SECRET.test(word)),
    2 * distanceTo(words, (word) => HINT.test(word)),
  )
}

function distanceTo(words: string[], isSought: (word: string, index: number) => boolean): number {
  const index = words.findIndex(isSought)
  return index < 0 ? Number.POSITIVE_INFINITY : index + 1
}
