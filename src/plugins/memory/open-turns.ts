// The prompts that wait for an answer. They are kept for the turn's end, when the host's transcript
// may lag, or be absent or too long.
import type { SessionKey } from '../../core/sessions.ts'
import type { Store } from '../../store/store.ts'
import { memoryDatabase } from './tables.ts'

export interface OpenTurn extends SessionKey {
  turn?: string
  /** When its latest prompt came. */
  at: number
  /** An automated or wholly private one is empty. */
  prompts: string[]
  /** Absent if an earlier version opened the turn. */
  project?: string
  branch?: string
  unattended?: boolean
}

interface Row {
  session: string
  turn: string | null
  prompt: string
  at: number
  earlier_prompts: string
  details: string
}

const keyOf = ({ host, session }: SessionKey): string => `${host} ${session}`

export function saveOpenTurn(store: Store, open: OpenTurn): void {
  const { turn = null, at, prompts, project, branch, unattended } = open
  memoryDatabase(store).run(
    'INSERT OR REPLACE INTO open_turns VALUES (?, ?, ?, ?, ?, ?)',
    keyOf(open),
    turn,
    prompts.at(-1) ?? '',
    at,
    JSON.stringify(prompts.slice(0, -1)),
    JSON.stringify({ project, branch, unattended }),
  )
}

export function findOpenTurn(store: Store, session: SessionKey): OpenTurn | undefined {
  const query = 'SELECT * FROM open_turns WHERE session = ?'
  const row = memoryDatabase(store).get<Row>(query, keyOf(session))
  return row && fromRow(row)
}

/** The turns of a project whose latest prompt came before a time. */
export function listOpenTurns(
  store: Store,
  projectIds: readonly string[],
  before: number,
): OpenTurn[] {
  const query = `SELECT * FROM open_turns
                 WHERE at < ? AND details ->> 'project' IN (SELECT value FROM json_each(?))`
  return memoryDatabase(store).all<Row>(query, before, JSON.stringify(projectIds)).map(fromRow)
}

/** Drops the turns of these sessions. With a time, only those whose latest prompt came before it. */
export function dropOpenTurns(
  store: Store,
  sessions: readonly SessionKey[],
  before = Number.MAX_SAFE_INTEGER,
): void {
  memoryDatabase(store).run(
    'DELETE FROM open_turns WHERE session IN (SELECT value FROM json_each(?)) AND at < ?',
    JSON.stringify(sessions.map(keyOf)),
    before,
  )
}

function fromRow({ session: key, turn, prompt, at, earlier_prompts, details }: Row): OpenTurn {
  const space = key.indexOf(' ')
  return {
    host: key.slice(0, space),
    session: key.slice(space + 1),
    turn: turn ?? undefined,
    at,
    prompts: [...JSON.parse(earlier_prompts), prompt],
    ...JSON.parse(details),
  }
}
