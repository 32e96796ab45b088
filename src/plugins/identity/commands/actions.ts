import { writeFileSync } from 'node:fs'
import { type Flag, writeFlag } from '../../../config/flags.ts'
import { loadConfig } from '../../../config/index.ts'
import { readTable } from '../../../config/table.ts'
import { UserError } from '../../../core/errors.ts'
import { oneLine } from '../../../core/text.ts'
import type { Database } from '../../../store/database.ts'
import { Store } from '../../../store/store.ts'
import { PRIVATE_FILE } from '../../../system/files.ts'
import { currentHome } from '../../../system/home.ts'
import type { ListOptions } from '../../../terminal/limit.ts'
import { ago, columns, paint, print, printJson } from '../../../terminal/output.ts'
import { currentProjectIds } from '../../../terminal/project.ts'
import {
  type Account,
  accountNamed,
  didDocumentOf,
  identityDatabase,
  type Status,
  statusesBy,
} from '../accounts.ts'
import { carOf } from '../repository.ts'
import { serveIdentities } from '../serve.ts'
import { IDENTITY_TABLE } from '../settings.ts'

const ENABLED: Flag = { table: 'identity', key: 'enabled', comment: 'an account for each agent' }

const open = (): Database => identityDatabase(new Store(currentHome().root))

export function enable(isOn: boolean): void {
  writeFlag(currentHome(), ENABLED, isOn)
  print(
    isOn
      ? 'Identity is on. Restart your agents, so that they get the post_status tool.'
      : 'Identity is off.',
  )
}

/** Without its secret key. */
function publicPart({
  did,
  host,
  session,
  agentType,
  parent,
  scopes,
  key,
  createdAt,
  pinned,
}: Account): Record<string, unknown> {
  const lineage = parent && { agentType, parent }
  return {
    did,
    host,
    session,
    ...lineage,
    scopes: scopes.split(' ').filter(Boolean),
    key,
    createdAt,
    pinned: pinned === 1,
  }
}

export async function list({ all, limit, json }: ListOptions & { all?: boolean }): Promise<void> {
  const ids = JSON.stringify(await currentProjectIds())
  const query = `SELECT * FROM accounts WHERE ? OR project IN (SELECT value FROM json_each(?))
                 ORDER BY createdAt DESC LIMIT ?`
  const accounts = open().all<Account>(query, all ? 1 : 0, ids, limit)
  const rows = accounts.map(({ did, host, agent, agentType, createdAt, pinned }) => [
    paint('cyan', did),
    oneLine(agent ? `${host}/${agentType ?? 'subagent'}` : host),
    paint('dim', ago(createdAt) + (pinned ? ', pinned' : '')),
  ])
  if (json) {
    printJson(accounts.map(publicPart))
  } else if (rows.length > 0) {
    print(...columns(rows))
  } else if (readTable(IDENTITY_TABLE, loadConfig(currentHome()).value).value.enabled) {
    print('No account is live here. One is made when a session starts.')
  } else {
    print('Identity is off. Switch it on with `belay identity enable`.')
  }
}

export async function statuses({ limit, json }: ListOptions): Promise<void> {
  const ids = await currentProjectIds()
  const found = statusesBy(open(), 'project', ids, limit)
  if (json) printJson(found)
  else if (found.length > 0) printStatuses(found)
  else print('No agent has posted a status in this project.')
}

function printStatuses(found: Status[]): void {
  for (const { did, host, agentType, model, effort, createdAt, text } of found) {
    const facts = [ago(createdAt), host, agentType, model, effort].filter(Boolean).join(', ')
    print(`${paint('cyan', did)}  ${paint('dim', oneLine(facts))}`, `  ${oneLine(text)}`)
  }
}

export function show(given: string, { limit, json }: ListOptions): void {
  const database = open()
  const did = resolveDid(database, given)
  const account = accountNamed(database, did)
  const facts = account ? publicPart(account) : { did, deleted: true }
  const found = statusesBy(database, 'did', [did], limit)
  if (json) {
    printJson({ ...facts, didDocument: account && didDocumentOf(account), statuses: found })
  } else {
    print(
      ...columns(
        Object.entries(facts).map(([key, value]) => [paint('dim', key), oneLine(String(value))]),
      ),
      '',
    )
    printStatuses(found)
  }
}

export function pin(given: string, { undo }: { undo?: boolean }): void {
  const database = open()
  const { did } = liveAccount(database, given)
  database.run('UPDATE accounts SET pinned = ? WHERE did = ?', undo ? 0 : 1, did)
  print(`${did} is ${undo ? 'no longer ' : ''}pinned.`)
}

export async function exportCar(given: string, file: string | undefined): Promise<void> {
  if (!file && process.stdout.isTTY) {
    throw new UserError('A CAR file is not text. Name a file, or redirect the output.')
  }
  const database = open()
  const car = await carOf(database, liveAccount(database, given))
  if (file) writeFileSync(file, car, { mode: PRIVATE_FILE })
  else process.stdout.write(car)
}

export async function serve({ port }: { port: number }): Promise<void> {
  print(
    `Serving identities at ${await serveIdentities(new Store(currentHome().root), port)} until you press Ctrl-C.`,
  )
}

function liveAccount(database: Database, given: string): Account {
  const account = accountNamed(database, resolveDid(database, given))
  if (account) return account
  throw new UserError(
    'That account has been deleted. `belay identity show` still has its statuses.',
  )
}

/** A whole DID, or the start of its first label. */
function resolveDid(database: Database, given: string): string {
  const start = given.startsWith('did:') ? given : `did:web:${given}`
  const query =
    'SELECT did FROM (SELECT did FROM accounts UNION SELECT did FROM statuses) WHERE instr(did, ?) = 1 LIMIT 2'
  const [found, another] = database.all<{ did: string }>(query, start)
  if (another) throw new UserError(`Several DIDs start with ${start}. Give more of it.`)
  if (!found) {
    throw new UserError(`No DID starts with ${start}. \`belay identity list\` shows them.`)
  }
  return found.did
}
