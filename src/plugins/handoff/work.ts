// Where one session's work stands, as its record tells.
import type { FailureReason } from '../../core/events.ts'
import type { HookContext } from '../../core/hook-context.ts'
import {
  isSameSession,
  type SessionEntry,
  type SessionKey,
  type SessionSummary,
  type SessionTurn,
} from '../../core/sessions.ts'
import { SILENT_AFTER_MS } from '../recording.ts'
import { unreportedFailure } from './unreported.ts'

const MOST_ENTRIES = 1000
const EARLIER_TURNS = 2
/** A prompt as short as "yes, do that" takes its meaning from the turns before. */
const SHORT_PROMPT = 80

export interface Work extends SessionKey {
  state: 'finished' | 'running' | 'silent' | 'rate-limit' | 'interrupted'
  /** When it last did anything. A session may be closed hours later. */
  at: number
  /** The latest turn, after any that it followed without a reply: a task and its corrections. */
  turns: SessionTurn[]
  /** The turns before, where the task needs them to make sense. */
  earlier: SessionTurn[]
  /** The entries of all those turns. */
  entries: SessionEntry[]
  /** The turns of the sessions that it may have taken over from. */
  inherited?: SessionTurn[]
}

export type Records = Pick<HookContext, 'sessions' | 'state'>

/** Nothing for a session that has had no prompt. */
export async function readWork(
  { sessions, state }: Records,
  { host, session }: SessionKey,
): Promise<Work | undefined> {
  const all = await sessions.turns({ host, session })
  const latest = all.at(-1)
  if (!latest) return undefined
  const start = all.slice(0, -1).findLastIndex(({ ended }) => ended !== undefined) + 1
  const turns = all.slice(start)
  const earlier = isShort(turns[0]) ? all.slice(0, start).slice(-EARLIER_TURNS) : []
  const first = earlier[0] ?? turns[0] ?? latest
  const recent = await sessions.entries({ host, session, limit: MOST_ENTRIES })
  const entries = recent.filter(({ cursor }) => cursor >= first.cursor)
  const at = entries.findLast(isActivity)?.at ?? latest.started
  const work = { host, session, at, turns, earlier, entries }
  if (latest.ended !== undefined) return { ...work, state: 'finished' }
  return { ...work, state: stateOf(entries, at, unreportedFailure(state, work)) }
}

/** A session that was only told to carry on has its task from the one that it took over. */
export async function withInheritedTask(
  records: Records,
  work: Work,
  all: readonly SessionSummary[],
): Promise<Work> {
  const inherited: SessionTurn[] = []
  let heir = work
  for (const other of all) {
    const [first] = heir.turns
    if (first?.number !== 1 || !isShort(first)) break
    if (other.turns === 0 || other.started >= first.started || isSameSession(other, heir)) continue
    const before = await readWork(records, other)
    if (!before || before.state === 'finished' || before.at > first.started) break
    inherited.unshift(...before.earlier, ...before.turns)
    heir = before
  }
  return { ...work, inherited }
}

/** What plugins record as a session is opened or closed, such as a capture, is no work of its own. */
function isActivity({ event }: SessionEntry): boolean {
  return event !== 'session-start' && event !== 'session-end'
}

function isShort(turn: SessionTurn | undefined): boolean {
  return turn?.prompt !== undefined && turn.prompt.length < SHORT_PROMPT
}

function stateOf(
  entries: readonly SessionEntry[],
  at: number,
  unreported: FailureReason | undefined,
): Work['state'] {
  // A host may report a failed request, and then go on after its next try.
  const lastStep = entries.findLastIndex(({ type }) => type === 'PROMPT' || type === 'CALL')
  const stop = entries
    .slice(lastStep + 1)
    .find(({ type, agent }) => !agent && (type === 'TURN_FAILED' || type === 'ENDED'))
  if (unreported === 'rate-limit' || stop?.reason === 'rate-limit') return 'rate-limit'
  if (unreported || stop) return 'interrupted'
  return Date.now() - at > SILENT_AFTER_MS ? 'silent' : 'running'
}
