import { unescape as percentDecoded } from 'node:querystring'
import { UserError } from '../../../core/errors.ts'

/** A database URL that prints without its password. */
export class Address {
  readonly #url: URL

  constructor(written: string) {
    const url = URL.canParse(written) ? new URL(written) : undefined
    // An @ after the host means that a / ? or # has cut the password short.
    const isWhole = url && !`${url.pathname}${url.search}${url.hash}`.includes('@')
    if (!isWhole || !/^postgres(ql)?:\/\//.test(url.href)) {
      throw new UserError(
        'That is no PostgreSQL URL. Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, ' +
          'with any / ? # or @ inside a part percent-encoded.',
      )
    }
    this.#url = url
  }

  reveal(): string {
    return this.#url.href
  }

  toString(): string {
    const { protocol, username, host, pathname } = this.#url
    return `${protocol}//${username && `${username}@`}${host}${pathname}`
  }

  /** For what a driver or a server said, which may quote what it was given. */
  withoutPassword(text: string): string {
    const { password, searchParams } = this.#url
    const secrets = [password, percentDecoded(password), ...searchParams.getAll('password')]
    return secrets.filter(Boolean).reduce((safe, secret) => safe.replaceAll(secret, '***'), text)
  }
}
