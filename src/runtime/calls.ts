// Ties a call of Belay's own MCP tools to its caller: the pre-tool event leaves a ticket under a
// key that the call will bear, and the MCP server redeems it once.
import { createHash, randomUUID } from 'node:crypto'
import { loadConfig } from '../config/index.ts'
import type { HookEvent, Tool } from '../core/events.ts'
import { type CallerLink, type Host, MCP_SERVER } from '../core/host.ts'
import { type Fields, fields, isFields, text } from '../core/json.ts'
import { HOSTS } from '../hosts/index.ts'
import type { Caller } from '../plugins/tool.ts'
import type { Schema, Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import { offeredTools } from './tools.ts'

const STAMP = 'belay_stamp'
/** Long, because the host may ask the user between the event and the call. */
const LIFETIME_MS = 3_600_000

/** A redeemed row stays, without its ticket, so that a late copy of the event renews nothing. */
const CALLS_SCHEMA: Schema = {
  owner: 'calls',
  file: 'events.db',
  migrations: [
    `CREATE TABLE calls (
       event TEXT UNIQUE, key TEXT NOT NULL, tool TEXT NOT NULL, ticket TEXT, expires INTEGER NOT NULL
     );
     CREATE INDEX calls_by_key ON calls (key);
     CREATE INDEX calls_by_expiry ON calls (expires)`,
  ],
}

export interface Ticket {
  caller: Caller
  /** The plugins that are off for the caller. */
  off: readonly string[]
}

/** A call as the MCP server receives it. */
export interface Call {
  name: string
  input: Fields
  meta: Fields
}

export async function isOwnCall(
  home: Home,
  { protocol: { callerLink: tie } }: Host,
  { tool: { mcp }, worktree }: HookEvent<'pre-tool'>,
): Promise<boolean> {
  if (!mcp) return false
  if (tie?.by !== 'arguments') return mcp.server === MCP_SERVER
  const offers = await offeredTools(loadConfig(home, worktree).value)
  return offers.some(({ tool }) => tool.name === mcp.tool)
}

/** Leaves the ticket. Returns the call's new arguments, if they must carry a stamp. */
export function tieCall(
  store: Store,
  { protocol: { callerLink: tie } }: Host,
  event: HookEvent<'pre-tool'>,
  { transcript, off }: { transcript: string | undefined; off: readonly string[] },
): Fields | undefined {
  const { name: _, tool, ...facts } = event
  const newKey = tie && keyFor(tie, tool)
  if (!newKey || !tool.mcp) return undefined
  const ticket: Ticket = { caller: { ...facts, transcript }, off }
  const row = [event.id, newKey, tool.mcp.tool, JSON.stringify(ticket), Date.now() + LIFETIME_MS]

  const database = store.open(CALLS_SCHEMA)
  const kept = database.transaction(() => {
    database.run('DELETE FROM calls WHERE expires < ?', Date.now())
    database.run('INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?)', ...row)
    return database.get<{ key: string }>('SELECT key FROM calls WHERE event = ?', event.id)
  })
  return tie.by === 'stamp' ? { ...fields(tool.input), [STAMP]: kept?.key } : undefined
}

/** The call's ticket, the first time only. Some models reuse call ids, so the newest is taken. */
export function redeem(store: Store, call: Call): Ticket | undefined {
  const database = store.open(CALLS_SCHEMA)
  return database.transaction(() => {
    const row = database.get<{ event: string; ticket: string }>(
      `SELECT event, ticket FROM calls
       WHERE key = ? AND tool = ? AND ticket IS NOT NULL AND expires >= ?
       ORDER BY rowid DESC LIMIT 1`,
      ...[keyOn(call), call.name, Date.now()],
    )
    if (!row) return undefined
    database.run('UPDATE calls SET ticket = NULL WHERE event = ?', row.event)
    return JSON.parse(row.ticket)
  })
}

function keyFor(tie: CallerLink, { id, input = {} }: Tool): string | undefined {
  if (tie.by === 'id') return id && `${tie.key} ${id}`
  if (!isFields(input)) return undefined
  return tie.by === 'stamp' ? randomUUID() : digestOf(input)
}

/** The host's word comes first, and no stamp can spell the key of a call id: it has a space. */
function keyOn({ input, meta }: Call): string {
  for (const host of HOSTS) {
    const tie = host.protocol.callerLink
    if (tie?.by === 'id' && text(meta[tie.key])) return `${tie.key} ${meta[tie.key]}`
  }
  return text(input[STAMP])?.replaceAll(' ', '') ?? digestOf(input)
}

function digestOf(input: Fields): string {
  const entries = Object.entries(input).sort(([one], [other]) => (one < other ? -1 : 1))
  return `arguments ${createHash('sha256').update(JSON.stringify(entries)).digest('base64url')}`
}
