import { resolve } from 'node:path'
import { unescape as percentDecoded } from 'node:querystring'
import { UserError } from '../../../core/errors.ts'

/** The variable that gives each parameter when the URL does not. The last two are Belay's own. */
const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  user: 'PGUSER',
  dbname: 'PGDATABASE',
  password: 'PGPASSWORD',
  passfile: 'PGPASSFILE',
  options: 'PGOPTIONS',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
  channel_binding: 'PGCHANNELBINDING',
  system_certs: 'SSL_CERT_FILE',
  extra_certs: 'NODE_EXTRA_CA_CERTS',
}
const FILES = /^(passfile|sslrootcert|sslcert|sslkey|sslcrl|system_certs|extra_certs)$/
const MODES_WITHOUT_TLS = ['disable', 'allow', 'prefer']
/** `postgres://ada@/shop?host=/run/postgresql` is fine for psql, and no URL for Node. */
const USER_WITHOUT_HOST = /^([^/]*\/\/[^/?#]*@)(?=[/?]|$)/
const NO_HOST = 'no-host.invalid'

/** A database URL that prints without its password. */
export class Address {
  readonly #url: URL

  constructor(written: string) {
    const withHost = written.replace(USER_WITHOUT_HOST, `$1${NO_HOST}`)
    const url = URL.canParse(withHost) ? new URL(withHost) : undefined
    // An @ after the host means that a / ? or # has cut the password short.
    const isWhole = url && !`${url.pathname}${url.search}${url.hash}`.includes('@')
    if (!isWhole || !/^postgres(ql)?:\/\//.test(url.href) || url.host.includes(',')) {
      throw new UserError(
        'That is no PostgreSQL URL with one host. Write it as ' +
          'postgres://USER:PASSWORD@HOST:5432/DATABASE, with any / ? # or @ inside a part ' +
          'percent-encoded.',
      )
    }
    // For psql a plus is a plus, and no space.
    url.search = url.search.replaceAll('+', '%2B')
    this.#url = url
  }

  /** The same database for a process with another folder and environment, as background sync has. */
  resolved(env: NodeJS.ProcessEnv = process.env): Address {
    const url = new URL(this.#url)
    const { searchParams: parameters, username, password, port } = url
    const host = url.hostname.replace(NO_HOST, '')
    const given = { host, port, user: username, password, dbname: url.pathname.slice(1) }
    for (const [name, variable] of Object.entries(VARIABLES)) {
      const value = env[variable]
      const isGiven = parameters.has(name) || given[name as keyof typeof given]
      // Only the URL can waive TLS: the variable may be meant for another database.
      const isWaiver = name === 'sslmode' && MODES_WITHOUT_TLS.includes(value ?? '')
      if (value && !isGiven && !isWaiver) parameters.set(name, value)
    }
    for (const [name, path] of [...parameters]) {
      if (FILES.test(name) && path && path !== 'system') parameters.set(name, resolve(path))
    }
    url.search = parameters.toString().replaceAll('+', '%20')
    return new Address(url.href)
  }

  parameters(): URLSearchParams {
    return new URLSearchParams(this.#url.search)
  }

  reveal(): string {
    return this.#url.href.replace(`@${NO_HOST}`, '@')
  }

  toString(): string {
    const { protocol, username, host, pathname } = this.#url
    const server = this.#url.searchParams.get('host') ?? host.replace(NO_HOST, '')
    return `${protocol}//${username && `${username}@`}${server.replaceAll('/', '%2F')}${pathname}`
  }

  /** For what a driver or a server said, which may quote what it was given. */
  withoutPassword(text: string): string {
    const { password, searchParams } = this.#url
    const inQuery = ['password', 'sslpassword'].flatMap((name) => searchParams.getAll(name))
    const secrets = [password, percentDecoded(password), ...inQuery]
    return secrets.filter(Boolean).reduce((safe, secret) => safe.replaceAll(secret, '***'), text)
  }
}
