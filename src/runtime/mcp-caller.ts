// Links a call of Belay's own MCP tools to its caller. The pre-tool event leaves a ticket under a
// key that the call will carry, and the MCP server redeems it once.
import { createHash, randomUUID } from 'node:crypto'
import { messageOf } from '../core/errors.ts'
import type { HookEvent, Tool } from '../core/events.ts'
import type { Caller } from '../core/hook-context.ts'
import { type CallerLink, MCP_SERVER } from '../core/host.ts'
import { type Fields, fields, isFields, text } from '../core/json.ts'
import { notice } from '../core/outcome.ts'
import { HOUR_MS } from '../core/time.ts'
import { HOSTS } from '../hosts/index.ts'
import { retryWhileLocked } from '../store/retry.ts'
import type { Schema, Store } from '../store/store.ts'
import type { Incoming } from './decode.ts'
import type { EventRun } from './event-run.ts'
import type { Runtime } from './runtime.ts'

const LOCK_WAIT_MS = 2000
const STAMP = 'belay_stamp'
/** Long, because the host may ask the user between the event and the call. */
const LIFETIME_MS = HOUR_MS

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
export interface McpCall {
  name: string
  input: Fields
  meta: Fields
}

/** For a call of Belay's own tools, notes the caller. Returns its arguments if they need a stamp. */
export async function linkCaller(
  runtime: Runtime,
  { host, decoded }: Incoming,
  run: EventRun,
): Promise<Fields | undefined> {
  const { event, off } = run.invocation
  const link = host.protocol.callerLink
  if (!link || event.name !== 'pre-tool' || !event.tool.mcp) return undefined
  const { server, tool } = event.tool.mcp
  try {
    // A host that is linked by arguments names no server, so only the tool's name can tell.
    const isOwn =
      link.by === 'arguments' ? await isOffered(runtime, run, tool) : server === MCP_SERVER
    if (!isOwn) return undefined
    return await retryWhileLocked(LOCK_WAIT_MS, () =>
      leaveTicket(runtime.store, link, event, { transcript: decoded.transcript, off }),
    )
  } catch (error) {
    run.reports.push(notice('Belay', `the caller could not be noted: ${messageOf(error)}`))
    return undefined
  }
}

/**
 * Names the server of a finished call, for a host that does not. It was Belay's if Belay's server
 * redeemed its ticket: another server may have a tool of the same name.
 */
export function nameOwnServer(store: Store, { host }: Incoming, run: EventRun): void {
  const { event } = run.invocation
  const link = host.protocol.callerLink
  if (link?.by !== 'arguments' || event.name !== 'post-tool' || !event.tool.mcp) return
  try {
    const call = store
      .open(CALLS_SCHEMA)
      .get<{ ticket: string | null }>(
        'SELECT ticket FROM calls WHERE key = ? AND tool = ? ORDER BY rowid DESC LIMIT 1',
        newKeyOf(link, event.tool) ?? null,
        event.tool.mcp.tool,
      )
    if (call?.ticket === null) event.tool.mcp.server = MCP_SERVER
  } catch (error) {
    run.reports.push(notice('Belay', `the call's server could not be told: ${messageOf(error)}`))
  }
}

async function isOffered(runtime: Runtime, run: EventRun, name: string): Promise<boolean> {
  const { listTools } = await import('./mcp-tools.ts')
  const tools = await listTools(runtime, run.invocation)
  return tools.some(({ description }) => description.name === name)
}

export function leaveTicket(
  store: Store,
  link: CallerLink,
  event: HookEvent<'pre-tool'>,
  { transcript, off }: { transcript: string | undefined; off: readonly string[] },
): Fields | undefined {
  const { name: _, tool, ...facts } = event
  const newKey = newKeyOf(link, tool)
  if (!newKey || !tool.mcp) return undefined
  const ticket: Ticket = { caller: { ...facts, transcript }, off }
  const row = [event.id, newKey, tool.mcp.tool, JSON.stringify(ticket), Date.now() + LIFETIME_MS]

  const database = store.open(CALLS_SCHEMA)
  const kept = database.transaction(() => {
    database.run('DELETE FROM calls WHERE expires < ?', Date.now())
    database.run('INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?)', ...row)
    return database.get<{ key: string }>('SELECT key FROM calls WHERE event = ?', event.id)
  })
  return link.by === 'stamp' ? { ...fields(tool.input), [STAMP]: kept?.key } : undefined
}

/** The call's ticket, the first time only. Some models reuse call ids, so the newest is taken. */
export function redeemTicket(store: Store, call: McpCall): Ticket | undefined {
  const database = store.open(CALLS_SCHEMA)
  return database.transaction(() => {
    const row = database.get<{ event: string; ticket: string }>(
      `SELECT event, ticket FROM calls
       WHERE key = ? AND tool = ? AND ticket IS NOT NULL AND expires >= ?
       ORDER BY rowid DESC LIMIT 1`,
      keyOfCall(call),
      call.name,
      Date.now(),
    )
    if (!row) return undefined
    database.run('UPDATE calls SET ticket = NULL WHERE event = ?', row.event)
    return JSON.parse(row.ticket)
  })
}

function newKeyOf(link: CallerLink, { id, input = {} }: Tool): string | undefined {
  if (link.by === 'id') return id && `${link.key} ${id}`
  if (!isFields(input)) return undefined
  return link.by === 'stamp' ? randomUUID() : digestOf(input)
}

/** A call id from the host wins. Its key has a space, so a stamp from the model cannot forge one. */
function keyOfCall({ input, meta }: McpCall): string {
  for (const host of HOSTS) {
    const link = host.protocol.callerLink
    if (link?.by === 'id' && text(meta[link.key])) return `${link.key} ${meta[link.key]}`
  }
  return text(input[STAMP])?.replaceAll(' ', '') ?? digestOf(input)
}

function digestOf(input: Fields): string {
  const entries = Object.entries(input).sort(([one], [other]) => (one < other ? -1 : 1))
  return `arguments ${createHash('sha256').update(JSON.stringify(entries)).digest('base64url')}`
}
