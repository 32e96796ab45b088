import type { Database } from '../../store/database.ts'
import { type Account, accountNamed, didDocumentOf } from './accounts.ts'
import { carOf, recordsBetween } from './repository.ts'

/** Sorts after every character that a record's key may hold. */
const LAST = '\x7f'

export class XrpcError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.code = code
  }
}

export class XrpcRequest {
  readonly database: Database
  readonly endpoint: string
  readonly #query: URLSearchParams

  constructor(database: Database, endpoint: string, query: URLSearchParams) {
    this.database = database
    this.endpoint = endpoint
    this.#query = query
  }

  optional(name: string): string | undefined {
    return this.#query.get(name) ?? undefined
  }

  required(name: string): string {
    const value = this.optional(name)
    if (!value) throw new XrpcError('InvalidRequest', `The parameter ${name} is required.`)
    return value
  }

  account(name: string): Account {
    const account = accountNamed(this.database, this.required(name))
    if (!account) throw new XrpcError('RepoNotFound', 'There is no live account with that DID.')
    return account
  }

  limit(usual: number, most: number): number {
    const limit = Number(this.optional('limit') ?? usual)
    if (Number.isInteger(limit) && limit >= 1 && limit <= most) return limit
    throw new XrpcError('InvalidRequest', `The limit must be from 1 to ${most}.`)
  }

  path(): string {
    return `${this.required('collection')}/${this.required('rkey')}`
  }
}

/** By name, after `com.atproto.`. A Buffer is a CAR file, and anything else is JSON. */
export const READ_CALLS = new Map<string, (call: XrpcRequest) => object | Promise<object>>([
  ['server.describeServer', () => ({ did: 'did:web:localhost', availableUserDomains: [] })],
  [
    'identity.resolveDid',
    (call) => ({ didDoc: didDocumentOf(call.account('did'), call.endpoint) }),
  ],
  ['repo.describeRepo', describeRepo],
  ['repo.listRecords', listRecords],
  ['repo.getRecord', getRecord],
  ['sync.getRepo', (call) => carOf(call.database, call.account('did'))],
  ['sync.getRecord', (call) => carOf(call.database, call.account('did'), call.path())],
  [
    'sync.getLatestCommit',
    (call) => ({ cid: call.account('did').head, rev: call.account('did').rev }),
  ],
  ['sync.listRepos', listRepos],
])

function describeRepo(call: XrpcRequest): object {
  const account = call.account('repo')
  const query =
    "SELECT DISTINCT substr(path, 1, instr(path, '/') - 1) AS name FROM repo_records WHERE did = ?"
  return {
    did: account.did,
    handle: 'handle.invalid',
    handleIsCorrect: false,
    didDoc: didDocumentOf(account, call.endpoint),
    collections: call.database.all<{ name: string }>(query, account.did).map(({ name }) => name),
  }
}

function listRecords(call: XrpcRequest): object {
  const prefix = `${call.required('collection')}/`
  const cursor = call.optional('cursor')
  const limit = call.limit(50, 100)
  const isOldestFirst = call.optional('reverse') === 'true'
  const range: [string, string] = isOldestFirst
    ? [prefix + (cursor ?? ''), prefix + LAST]
    : [prefix, prefix + (cursor ?? LAST)]
  const records = recordsBetween(
    call.database,
    call.account('repo').did,
    range,
    isOldestFirst ? 'ASC' : 'DESC',
    limit,
  )
  return { records, cursor: records[limit - 1]?.uri.split('/').at(-1) }
}

function getRecord(call: XrpcRequest): object {
  const path = call.path()
  const [record] = recordsBetween(
    call.database,
    call.account('repo').did,
    ['', `${path} `],
    'DESC',
    1,
  )
  if (!record?.uri.endsWith(`/${path}`)) {
    throw new XrpcError('RecordNotFound', 'There is no such record.')
  }
  return record
}

function listRepos(call: XrpcRequest): object {
  const limit = call.limit(500, 1000)
  const query = 'SELECT did, head, rev FROM accounts WHERE did > ? ORDER BY did LIMIT ?'
  const repos = call.database.all<Account>(query, call.optional('cursor') ?? '', limit)
  return { repos: repos.map((repo) => ({ ...repo, active: true })), cursor: repos[limit - 1]?.did }
}
