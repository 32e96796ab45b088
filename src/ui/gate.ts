import { hash, randomBytes, timingSafeEqual } from 'node:crypto'

/**
 * Trades the link's token, once, for the key that every call needs. The key is no cookie, since a
 * browser would send a cookie to every other port of this machine too.
 */
export class Gate {
  readonly token = secret()
  readonly #key = secret()
  #isSpent = false

  exchange(token: string): string | undefined {
    if (this.#isSpent || !isSame(token, this.token)) return undefined
    this.#isSpent = true
    return this.#key
  }

  admits(key: string): boolean {
    return isSame(key, this.#key)
  }
}

function secret(): string {
  return randomBytes(32).toString('base64url')
}

function isSame(given: string, wanted: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', wanted, 'buffer'))
}
