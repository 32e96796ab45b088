import { randomBytes } from 'node:crypto'
import { encode, toBytes } from '@atcute/cbor'
import type { EventBase } from '../../core/events.ts'
import type { Database } from '../../store/database.ts'
import type { BuiltinContext } from '../builtin.ts'
import { type Account, ATTESTATION, accountOf, identityDatabase } from './accounts.ts'
import { deviceKey, newKey } from './keys.ts'
import { nextRevision, prepareCommit } from './repository.ts'
import { narrowed } from './scopes.ts'
import type { IdentitySettings } from './settings.ts'

/** The one backend there is: the repository lives in Belay's own store. */
const BACKEND = 'embedded'

type Agent = Pick<EventBase, 'host' | 'session' | 'projectId' | 'agent'>

/** The agent's live account, made now if it has none. */
export async function provision(
  who: Agent,
  context: BuiltinContext<IdentitySettings>,
): Promise<Account> {
  const { host, session, projectId, agent } = who
  const database = identityDatabase(context.store)
  const live = accountOf(database, host, session, agent?.id)
  if (live) return live

  const { settings } = context
  const parent = agent && (await provision({ host, session, projectId }, context))
  const scopes = parent
    ? narrowed(settings.subagent_scopes, parent.scopes.split(' '))
    : settings.scopes
  const { signer, secret } = await newKey()
  const account: Account = {
    did: `did:web:${randomBytes(10).toString('hex')}.${settings.zone}`,
    host,
    session,
    agent: agent?.id ?? '',
    agentType: agent?.type ?? null,
    parent: parent?.did ?? null,
    project: projectId,
    scopes: scopes.join(' '),
    key: await signer.exportPublicKey('did'),
    createdAt: new Date().toISOString(),
    secret,
    head: null,
    rev: null,
    tree: null,
    pinned: Number(settings.retention === 'never'),
    seen: Date.now(),
  }
  const record = await attestationOf(database, account, scopes)
  const store = await prepareCommit(database, account, signer, {
    path: `${ATTESTATION}/self`,
    record,
    rev: nextRevision(null),
  })
  const columns = Object.keys(account)
  const insert = `INSERT OR IGNORE INTO accounts (${columns}) VALUES (${columns.map(() => '?')})`
  // If another event has made this agent's account meanwhile, that one stands.
  const isMade = database.transaction(
    () => database.run(insert, ...Object.values(account)).changes > 0 && store(),
  )
  if (isMade) context.record({ type: 'ACTION', status: 'account created', identity: account.did })
  return await provision(who, context)
}

/** Signed by this device's key, over its own DAG-CBOR without `sig`. */
async function attestationOf(
  database: Database,
  account: Account,
  scopes: readonly string[],
): Promise<object> {
  const { did, key, host, agentType, parent, createdAt } = account
  const device = await deviceKey(database)
  const claims = {
    $type: ATTESTATION,
    did,
    key,
    backend: BACKEND,
    host,
    scopes,
    createdAt,
    device: await device.exportPublicKey('did'),
    ...(agentType && { agentType }),
    ...(parent && { parent }),
  }
  return { ...claims, sig: toBytes(await device.sign(encode(claims))) }
}
