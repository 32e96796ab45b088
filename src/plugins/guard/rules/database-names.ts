import type { Command } from '../../../core/command.ts'
import { parseOptions } from '../../../shell/options.ts'
import { pathFrom } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { isDisposableDatabase, isDisposablePath } from '../state/disposable.ts'
import { entryOf } from './phrases.ts'
import { lossBySql } from './statements.ts'

interface Client {
  /** The options that name the database. Without one, an operand does. */
  naming: string
  /** Its other options that take a value. */
  valued: string
}

const POSTGRES: Client = {
  naming: '-d --dbname',
  valued: '-h --host -p --port -U --username -c --command -f --file -v --set -o --maintenance-db',
}
const MYSQL: Client = {
  naming: '-D --database',
  valued: '-h --host -P --port -u --user -S --socket -e --execute',
}
const MONGO: Client = {
  naming: '-d --db',
  valued: '--host --port -u --username -p --password --eval --authenticationDatabase',
}
const CLIENTS: Readonly<Record<string, Client>> = {
  dropdb: POSTGRES,
  mariadb: MYSQL,
  mongo: MONGO,
  mongorestore: MONGO,
  mongosh: MONGO,
  mycli: MYSQL,
  mysql: MYSQL,
  mysqladmin: MYSQL,
  pg_restore: POSTGRES,
  pgcli: POSTGRES,
  psql: POSTGRES,
}
const FILE_CLIENTS = ['sqlite3', 'duckdb', 'litecli']

const DROPPED = /\bdrop\s+database\s+(?:if\s+exists\s+)?["`]?([\w-]+)["`]?/gi
const ENTERED =
  /(?:\buse\s+|\\c(?:onnect)?\s+|getSiblingDB\(|\battach\s+(?:database\s+)?)["'`]?([\w./-]+)/gi
/** MySQL reaches any database on the server by a qualified name. */
const QUALIFIER =
  /\b(?:table|exists|from|update|truncate)\s+`?(\w+)`?\.|,\s*`?(\w+)`?\.|\bschema\s+(?:if\s+exists\s+)?`?(\w+)/gi

/** Whether the line shows which databases the command reaches, and the user calls them all disposable. */
export function reachesOnlyDisposable(command: Command, context: GuardContext): boolean {
  if (context.settings.disposable.length === 0) return false
  const { program, args, input = '', cwd, isRemote } = command
  const texts = [...args, input].map((text) => text.replace(/^--[\w-]+=|^-[ce](?=\w+\s)/, ''))
  const named = (pattern: RegExp): string[] =>
    texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match.slice(1).join('')))
  const isDisposable = (name: string): boolean => isDisposableDatabase(name, context)
  const dropped = named(DROPPED)
  const qualifiers = entryOf(CLIENTS, program) === MYSQL ? named(QUALIFIER) : []
  if (![...dropped, ...named(ENTERED), ...qualifiers].every(isDisposable)) return false
  // A database is dropped from a connection to another, which stays as it is.
  if (dropped.length > 0 && !texts.some((text) => lossBySql(text.replace(DROPPED, '')))) return true

  if (FILE_CLIENTS.includes(program)) {
    const file = parseOptions(args, ['-cmd', '-init']).operands[0]?.value
    return !!file && !!cwd && !isRemote && isDisposablePath(canonical(pathFrom(cwd, file)), context)
  }
  const connection = connectionOf(command)
  return !!connection && !connection.includes('$') && spellingsOf(connection).some(isDisposable)
}

/** A name or a URL. A framework's settings files are not read. */
function connectionOf({ program, args, env }: Command): string | undefined {
  const client = entryOf(CLIENTS, program)
  if (!client) return args.find((arg) => arg.includes('://')) ?? env.DATABASE_URL
  const naming = client.naming.split(' ')
  const options = parseOptions(args, [...naming, ...client.valued.split(' ')])
  const operand = options.operands[program === 'mysqladmin' ? 1 : 0]?.value
  return options.value(...naming) ?? operand ?? (client === POSTGRES ? env.PGDATABASE : undefined)
}

function spellingsOf(connection: string): string[] {
  const name = connection.match(/^[^/]*(?:\/\/[^/]*)?\/([^/?]+)(?:\?|$)/)?.[1]
  return name ? [connection, name] : [connection]
}
