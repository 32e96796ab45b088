import type { Database } from '../store/database.ts'
import type { Batch, NewEntry } from './batch.ts'
import { isPruneDue, prune } from './retention.ts'
import { ENTRIES_WITH_DETAILS, IS_PART_OF_TURN, type SessionRow } from './tables.ts'
import { appendToTrail } from './trail.ts'
import { addContextLength } from './usage.ts'

/** Where a batch's entries belong. */
interface Position {
  session: SessionRow
  turn: number
  /** The `CALL` entry that they are about. */
  call: number | null
}

interface Written {
  seq: number
  type: NewEntry['type']
  turn: number
  call: number | null
  details: string
}

/** Adds a batch to the record. Call it inside a transaction. */
export function writeBatch(database: Database, batch: Batch): void {
  const session = touchSession(database, batch)
  const written = database.all<Written>(
    `SELECT seq, type, turn, call, details FROM ${ENTRIES_WITH_DETAILS}
     WHERE session_id = ? AND request = ?`,
    session.id,
    batch.source.id,
  )
  if (written.length > 0) writeRepeat(database, batch, session, written)
  else writeFirst(database, batch, session)
}

function touchSession(database: Database, { source, at, cost }: Batch): SessionRow {
  // A call of Belay's tools may come from no known session, and must not make one appear in a list.
  const project = cost ? source.projectId : null
  const session = database.get<SessionRow>(
    `INSERT INTO sessions (host, session, project, started, last) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE
       SET last = max(last, excluded.last), project = coalesce(project, excluded.project)
     RETURNING *`,
    source.host,
    source.session,
    project,
    at,
    at,
  )
  if (!session) throw new Error('the session could not be recorded')
  return session
}

function writeFirst(database: Database, batch: Batch, session: SessionRow): void {
  const { source, at, cost, callKey, missedPrompt } = batch
  const turn = advanceTurn(database, batch, session)
  const call = source.name === 'post-tool' ? closeCall(database, session.id, callKey) : null
  const position: Position = { session, turn, call }
  const isPromptMissing = missedPrompt && turn > session.turns
  const entries = isPromptMissing ? [missedPrompt, ...batch.entries] : batch.entries

  for (const [index, entry] of entries.entries()) {
    const seq = insert(database, batch, position, entry, index === 0 ? cost?.ms : undefined)
    if (entry.type === 'CALL') position.call = seq
    if (entry.type === 'CAPTURED' && entry.details.status === 'forgotten') {
      eraseTurn(database, position)
    }
    if (isPruneDue(seq, entry)) prune(database, batch.retention)
  }
  if (cost?.contextLength) addContextLength(database, source, at, cost.contextLength)
}

/** A retry or a second copy of an event adds only what the first did not have to say. */
function writeRepeat(
  database: Database,
  batch: Batch,
  session: SessionRow,
  written: readonly Written[],
): void {
  const { turn = session.turns, call = null } = written.at(-1) ?? {}
  const ownCall = written.find(({ type }) => type === 'CALL')?.seq
  const position = { session, turn, call: ownCall ?? call }
  for (const entry of batch.entries) {
    const details = encodeDetails(batch, entry)
    // A plugin may add several entries of one type. An event has only one of its own.
    const isOwn = entry.details.by === undefined
    const isKnown = written.some(
      (row) => row.type === entry.type && (isOwn || row.details === details),
    )
    if (!isKnown) insert(database, batch, position, entry)
  }
}

/** Begins or ends a turn where the batch does, and returns the number of the batch's turn. */
function advanceTurn(database: Database, batch: Batch, session: SessionRow): number {
  const { source, entries, missedPrompt } = batch
  const prompt = entries.find(({ type }) => type === 'PROMPT')
  const hasReply = entries.some(({ type }) => type === 'REPLY')
  if (source.agent || !(prompt || hasReply)) return session.turns

  // A prompt that is blocked in mid-turn never reaches the agent, whose turn goes on.
  const begins = session.is_in_turn
    ? prompt !== undefined && prompt.details.status !== 'blocked'
    : prompt !== undefined || missedPrompt !== undefined
  const turn = session.turns + Number(begins)
  const update = 'UPDATE sessions SET turns = ?, is_in_turn = ? WHERE id = ?'
  database.run(update, turn, Number(!hasReply), session.id)
  return turn
}

/** Finds the call that a result belongs to, which then awaits no other. */
function closeCall(database: Database, sessionId: number, key = ''): number | null {
  const closed = database.get<{ seq: number }>(
    `UPDATE entries SET call_key = NULL
     WHERE seq = (SELECT max(seq) FROM entries WHERE session_id = ? AND call_key = ?)
     RETURNING seq`,
    sessionId,
    key,
  )
  return closed?.seq ?? null
}

function insert(
  database: Database,
  batch: Batch,
  position: Position,
  entry: NewEntry,
  ms?: number,
): number {
  const { at, source } = batch
  const { id: request, host, session, projectId: project } = source
  const { turn, call } = position
  const { id: sessionId, project: firstProject } = position.session
  const { type, trailType } = entry
  const details = encodeDetails(batch, entry)
  const trailSeq = trailType
    ? appendToTrail(database, { at, type: trailType, host, session, project, request, details })
    : null
  const awaitsResult = type === 'CALL' && entry.details.status !== 'blocked'
  const callKey = awaitsResult ? batch.callKey : undefined
  // A prompt that was private, blocked or forgotten takes its answer with it.
  const text =
    entry.text && (type === 'PROMPT' || hasPromptText(database, position)) ? entry.text : null

  return database.run(
    `INSERT INTO entries
       (session_id, turn, at, type, request, trail_seq, call, call_key, ms, details, text, project)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    sessionId,
    turn,
    at,
    type,
    request,
    trailSeq,
    call,
    callKey ?? null,
    ms ?? null,
    trailSeq ? null : details,
    text,
    firstProject && firstProject !== project ? project : null,
  ).rowid
}

function encodeDetails({ source }: Batch, { trailType, details }: NewEntry): string {
  const { name, agent, project, projectId } = source
  // The trail is searched by the project's id, and shows the path that it had at the time.
  const path = trailType && project !== projectId ? project : undefined
  return JSON.stringify({ event: name, agent, ...details, project: path })
}

/** What the user once had memory forget does not come back by being said again. */
function eraseTurn(database: Database, { session, turn }: Position): void {
  const erase = 'UPDATE entries SET text = NULL WHERE session_id = ? AND turn = ? AND text NOTNULL'
  database.run(erase, session.id, turn)
}

function hasPromptText(database: Database, { session, turn }: Position): boolean {
  const query = `SELECT 1 FROM entries
    WHERE session_id = ? AND turn = ? AND ${IS_PART_OF_TURN} AND text IS NOT NULL`
  return database.get(query, session.id, turn) !== undefined
}
