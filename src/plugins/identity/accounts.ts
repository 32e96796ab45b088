import type { Database } from '../../store/database.ts'
import type { Schema, Store } from '../../store/store.ts'

export const STATUS = 'local.belay.status'
export const ATTESTATION = 'local.belay.attestation'

const SCHEMA: Schema = {
  owner: 'identity',
  file: 'events.db',
  migrations: [
    `CREATE TABLE device (only INTEGER PRIMARY KEY CHECK (only = 1), secret TEXT NOT NULL);
     CREATE TABLE accounts (
       did TEXT PRIMARY KEY, host TEXT NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL,
       agentType TEXT, parent TEXT, project TEXT NOT NULL, scopes TEXT NOT NULL, key TEXT NOT NULL,
       createdAt TEXT NOT NULL, secret TEXT NOT NULL, head TEXT, rev TEXT, tree TEXT,
       pinned INTEGER NOT NULL, seen INTEGER NOT NULL, UNIQUE (host, session, agent));
     CREATE TABLE repo_blocks (did TEXT, cid TEXT, bytes BLOB NOT NULL, PRIMARY KEY (did, cid));
     CREATE TABLE repo_records (did TEXT, path TEXT, cid TEXT NOT NULL, PRIMARY KEY (did, path));
     CREATE TABLE statuses (
       uri TEXT PRIMARY KEY, did TEXT NOT NULL, host TEXT NOT NULL, session TEXT NOT NULL,
       project TEXT NOT NULL, at TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX statuses_by_project ON statuses (project, at);
     CREATE INDEX statuses_by_session ON statuses (session, at)`,
  ],
}

export interface Account {
  did: string
  host: string
  session: string
  /** The subagent's id. Empty for a session's main agent. */
  agent: string
  agentType: string | null
  parent: string | null
  /** The project's id. */
  project: string
  /** Separated by spaces. */
  scopes: string
  /** The public key, as a `did:key`. */
  key: string
  createdAt: string
  secret: string
  /** The latest commit, its revision, and the root of its tree. */
  head: string | null
  rev: string | null
  tree: string | null
  pinned: number
  seen: number
}

export interface Status {
  uri: string
  did: string
  host: string
  session: string
  text: string
  createdAt: string
  model?: string
  effort?: string
  agentType?: string
  parent?: string
}

export function identityDatabase(store: Store): Database {
  return store.open(SCHEMA)
}

export function accountOf(
  database: Database,
  host: string,
  session: string,
  agent = '',
): Account | undefined {
  return database.get(
    'SELECT * FROM accounts WHERE host = ? AND session = ? AND agent = ?',
    host,
    session,
    agent,
  )
}

export function accountNamed(database: Database, did: string): Account | undefined {
  return database.get('SELECT * FROM accounts WHERE did = ?', did)
}

/** Deletes the unpinned accounts that meet the condition, keys and repositories too. Returns their DIDs. */
export function deleteAccounts(
  database: Database,
  condition: string,
  ...values: (string | number)[]
): string[] {
  return database.transaction(() => {
    const found = database.all<Account>(
      `SELECT did FROM accounts WHERE NOT pinned AND ${condition}`,
      ...values,
    )
    for (const { did } of found) {
      for (const table of ['accounts', 'repo_blocks', 'repo_records']) {
        database.run(`DELETE FROM ${table} WHERE did = ?`, did)
      }
    }
    return found.map(({ did }) => did)
  })
}

/** The local history, newest first, which outlives the accounts. */
export function statusesBy(
  database: Database,
  column: 'project' | 'session' | 'did',
  values: readonly string[],
  limit: number,
): Status[] {
  const query = `SELECT uri, did, host, session, record FROM statuses
                 WHERE ${column} IN (SELECT value FROM json_each(?)) ORDER BY at DESC, uri DESC LIMIT ?`
  const rows = database.all<Status & { record: string }>(query, JSON.stringify(values), limit)
  return rows.map(({ record, ...row }) => ({ ...row, ...JSON.parse(record) }))
}

export function findStatus(store: Store, uri: string): Pick<Status, 'text'> | undefined {
  const query = "SELECT record ->> 'text' AS text FROM statuses WHERE uri = ?"
  return identityDatabase(store).get(query, uri)
}

export function didDocumentOf(
  { did, key }: Account,
  endpoint = `https://${did.replace('did:web:', '')}`,
): object {
  return {
    '@context': ['https://www.w3.org/ns/did/v1', 'https://w3id.org/security/multikey/v1'],
    id: did,
    verificationMethod: [
      {
        id: `${did}#atproto`,
        type: 'Multikey',
        controller: did,
        publicKeyMultibase: key.replace('did:key:', ''),
      },
    ],
    service: [{ id: '#atproto_pds', type: 'AtprotoPersonalDataServer', serviceEndpoint: endpoint }],
  }
}
