import pg from 'pg'
import { parseIntoClientConfig } from 'pg-connection-string'
import pgpass from 'pgpass'
import { errorCodeOf, messageOf } from '../../../core/errors.ts'
import type { Address } from './address.ts'
import { channelBindingOf, requireChannelBinding } from './channel-binding.ts'
import { NO_PASSWORD, NO_TLS } from './remedies.ts'
import { TLS_PARAMETERS, tlsChoices } from './tls.ts'

export const PATIENCE_MS = 60_000
const CONNECT_SECONDS = 10
/** What `pg_hba.conf` answers, which may differ with and without TLS. */
const NOT_ADMITTED = '28000'
const FOR_THE_DRIVER = [
  'host',
  'port',
  'user',
  'password',
  'options',
  'application_name',
  'sslnegotiation',
]
const READ_HERE = ['dbname', 'passfile', 'connect_timeout', 'channel_binding']

/** The names of the URL's parameters that have no effect. */
export function ignoredParameters(address: Address): string[] {
  const known = [...FOR_THE_DRIVER, ...READ_HERE, ...TLS_PARAMETERS]
  return [...address.parameters().keys()].filter((name) => !known.includes(name))
}

/** Connects as psql would with this URL, except that another machine must prove its name by default. */
export async function connect(written: Address): Promise<pg.Client> {
  const address = written.resolved()
  const config = configOf(address)
  const failures: unknown[] = []
  for (const ssl of tlsChoices(config.host ?? '', address.parameters())) {
    const client: pg.Client = new pg.Client({
      ...config,
      ssl,
      password: config.password || (() => readPasswordFile(client, address)),
    })
    if (channelBindingOf(address.parameters()) === 'require') requireChannelBinding(client)
    // A lost connection also fails the next query, which is where it is reported.
    client.on('error', () => undefined)
    try {
      await client.connect()
      return client
    } catch (error) {
      await client.end()
      failures.push(error)
      if (messageOf(error) !== NO_TLS && errorCodeOf(error) !== NOT_ADMITTED) throw error
    }
  }
  throw failures.find((error) => messageOf(error) !== NO_TLS) ?? failures[0]
}

function configOf(address: Address): pg.ClientConfig {
  const parameters = address.parameters()
  const [server] = address.reveal().split('?')
  const passed = new URLSearchParams(
    [...parameters].filter(([name]) => FOR_THE_DRIVER.includes(name)),
  )
  const config = parseIntoClientConfig(`${server}?${passed}`)
  const seconds = Number(parameters.get('connect_timeout'))
  return {
    ...config,
    database: parameters.get('dbname') ?? config.database,
    enableChannelBinding: channelBindingOf(parameters) !== 'disable',
    fallback_application_name: 'belay',
    connectionTimeoutMillis: 1000 * (seconds > 0 ? seconds : CONNECT_SECONDS),
    query_timeout: PATIENCE_MS,
  }
}

async function readPasswordFile(client: pg.Client, address: Address): Promise<string> {
  const { host, port, database, user } = client
  // The library takes the file's name only from this variable, and reads it at once.
  const usual = process.env.PGPASSFILE ?? ''
  process.env.PGPASSFILE = address.parameters().get('passfile') ?? ''
  const lookup = new Promise<string | undefined>((done) =>
    pgpass({ host, port, database, user }, done),
  )
  process.env.PGPASSFILE = usual
  const password = await lookup
  if (password) return password
  throw new Error(NO_PASSWORD)
}
