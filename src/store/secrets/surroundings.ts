// What the words around a value say about it.

const REACH_BEFORE = 160
const REACH_AFTER = 50
const WORDS_AFTER = 5
/** A word such as "commit" speaks only for the value right after it. */
const PUBLIC_REACH = 3

const WORD = /[A-Z]?[a-z\u00e0-\u00ff]+\d*|[A-Z]+\d*(?![a-z])|[\u0400-\ud7ff]+/g

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

const SECRET_STEMS = anyOf(`
  passw passphrase passcode secret token credential apikey authoriz bearer cookie sessionid sessid
  contraseña kennwort wachtwoord пароль токен ключ 密码 密碼 密钥 令牌 パスワード トークン 비밀번호`)
const SECRET_ENDINGS = anyOf('keys? pass pwd? auth')
const SECRET_WORDS = anyOf(`
  creds? secure login salt pepper psk pin otp totp hmac jwt sig sign(?:er|ing)? signature encrypt(?:ion)?
  dsn pat webhooks? licen[cs]e authenticate identified passe senha clave`)
const SECRET = new RegExp(`${SECRET_STEMS}|${SECRET_ENDINGS}\\d*$|^${SECRET_WORDS}$`)

const PUBLIC_WORDS = anyOf(`
  u?u?ids? guid sha\\d* md5 h1 hash(?:es)? digest checksum integrity etag fingerprint thumbprint
  commits? rev revision ref head checkpoint version trace span request req msg toolu call ses
  cus did cid tx address public pub pubkey rsa ed25519 nistp\\d+ base64`)
const PUBLIC = new RegExp(`^${PUBLIC_WORDS}$`)
/** Keys that look things up, and open nothing. */
const LOOKUP_KEY = /^(?:cache|primary|foreign|sort|partition|object|idempotency|public|host) keys?$/

export interface Surroundings {
  /** How many words away a secret is spoken of: 1 for the next word, and Infinity for none. */
  distance: number
  /** Whether it is called an id, a hash or the like. */
  isPublic: boolean
}

export function surroundingsOf(text: string, start: number, end: number): Surroundings {
  const before = wordsOf(text.slice(Math.max(0, start - REACH_BEFORE), start)).reverse()
  const [clause = ''] = text.slice(end, end + REACH_AFTER).split(/[\n,;]|\. /, 1)
  const after = wordsOf(clause).slice(0, WORDS_AFTER)

  const secretAt = distanceTo(before, (word) => SECRET.test(word))
  const publicAt = distanceTo(
    before.slice(0, PUBLIC_REACH),
    (word, index) => PUBLIC.test(word) || LOOKUP_KEY.test(`${before[index + 1]} ${word}`),
  )
  const secretAfter = distanceTo(after, (word) => SECRET.test(word))
  return {
    distance: Math.min(secretAt, secretAfter + 1),
    isPublic: publicAt <= Math.min(secretAt, PUBLIC_REACH),
  }
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase())
}

function distanceTo(words: string[], isSought: (word: string, index: number) => boolean): number {
  const index = words.findIndex(isSought)
  return index < 0 ? Number.POSITIVE_INFINITY : index + 1
}
