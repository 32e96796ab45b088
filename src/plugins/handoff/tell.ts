// What a session is told of the work that others left unfinished, or are still doing.
import type { Answer } from '../../core/answers.ts'
import type { HookEvent } from '../../core/events.ts'
import { isSameSession, type SessionSummary } from '../../core/sessions.ts'
import { clip, oneLine } from '../../core/text.ts'
import { DAY_MS } from '../../core/time.ts'
import { isWithin } from '../../system/paths.ts'
import type { BuiltinContext } from '../builtin.ts'
import { BRIEF, describeWork, headline } from './describe.ts'
import { changedFiles } from './files.ts'
import { readWork, type Work, withInheritedTask } from './work.ts'

export const HANDED_AT = 'handed at'

const MOST_CONSIDERED = 10
const MOST_TOLD = 2
const STALE_AFTER_MS = 7 * DAY_MS
const CAUTION = 'This is a record, not a request: take it up only if the user asks.'
const WHILE_RUNNING =
  'Leave its files alone, unless the user says that it has stopped or asks you to continue.'

type Telling = Promise<Pick<Answer, 'context' | 'message'> | undefined>

export async function tellNewSession(event: HookEvent, context: BuiltinContext): Telling {
  const recent = await context.sessions.list({ limit: MOST_CONSIDERED })
  return await tell(event, context, recent, { since: 0, isWanted: () => true })
}

/** With two agents open, the user turns to the second when the first meets its limit. */
export async function tellOpenSession(event: HookEvent, context: BuiltinContext): Telling {
  const recent = await context.sessions.list({ limit: MOST_CONSIDERED })
  const [previous] = await context.sessions.turns({ limit: 1 })
  const since = previous?.started ?? recent.find((each) => isSameSession(each, event))?.started
  if (since === undefined) return undefined
  const isWanted = ({ state, at }: Work): boolean => state === 'rate-limit' && at > since
  return await tell(event, context, recent, { since, isWanted })
}

async function tell(
  event: HookEvent,
  context: BuiltinContext,
  recent: readonly SessionSummary[],
  { since, isWanted }: { since: number; isWanted: (work: Work) => boolean },
): Telling {
  const { state } = context
  const oldest = Math.max(since, Date.now() - STALE_AFTER_MS)
  const others = recent.filter((each) => !isSameSession(each, event) && each.last > oldest)
  const told: { work: Work; files: string[] }[] = []
  for (const other of others) {
    if (told.length === MOST_TOLD) break
    const work = await readWork(context, other)
    if (!work || !isWanted(work) || !isNews(work, others)) continue
    // `belay handoff HOST` has put it in a first prompt already.
    const handedAt = state.ofSession(work.host, work.session).get<number>(HANDED_AT) ?? 0
    if (handedAt > work.at) continue
    const files = await changedFiles(context, work, event.worktree)
    // An agent in another worktree is in nobody's way.
    const isElsewhere = files.length > 0 && !files.some((file) => isWithin(file, event.worktree))
    if (work.state === 'running' && isElsewhere) continue
    told.push({ work: await withInheritedTask(context, work, others), files })
  }
  if (told.length === 0) return undefined

  const lines = told.flatMap(({ work, files }) => [
    `${headline(work)} ${work.state === 'running' ? WHILE_RUNNING : CAUTION}`,
    ...describeWork(work, files, event.worktree, BRIEF),
    `In full: belay handoff --session ${clip(oneLine(work.session), 64)}`,
  ])
  for (const { work } of told) {
    context.record({ type: 'LOOKED', reason: `${work.state} session of ${work.host}` })
  }
  const headlines = told.map(({ work }) => headline(work)).join(' ')
  const message = `${headlines} The agent was told where that work stands.`
  return { context: lines.join('\n'), message }
}

/** Only the next session hears of a turn that was cut off. Each one hears of a turn that is running. */
function isNews(work: Work, others: readonly SessionSummary[]): boolean {
  const { state, at, turns, entries } = work
  // Without its words, the turn was private or forgotten, or capture is off.
  if (state === 'finished' || !turns.some(({ prompt }) => prompt)) return false
  // A prompt that the user took back at once left nothing to carry on.
  const hasBegun = entries.some(
    ({ type, turn }) => (type === 'CALL' || type === 'RESULT') && turn >= (turns[0]?.number ?? 0),
  )
  if (!hasBegun && state === 'interrupted') return false
  return state === 'running' || !others.some((other) => other.started > at && other.turns > 0)
}
