import { createHash } from 'node:crypto'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import type { HookEvent } from '../core/events.ts'
import type { TranscriptRow } from '../core/host.ts'
import { isAttended } from '../hosts/transcripts.ts'
import { projectIdOf } from '../projects/index.ts'
import type { Home } from '../system/home.ts'
import { placeOfSession } from '../system/project.ts'
import type { Incoming } from './decode.ts'
import type { Jobs } from './jobs.ts'

const REPLY_WAIT = { stepMs: 50, mostMs: 500 }
const attendanceByTurn = new QuickLRU<string, boolean>({ maxSize: 500 })

/** The event as far as the payload and the disk tell. No transcript is read yet. */
export async function buildEvent(home: Home, incoming: Incoming): Promise<HookEvent> {
  const event = eventFrom(incoming, eventIdOf(incoming))
  const { project, worktree } = event
  return { ...event, projectId: await projectIdOf(home, { project, worktree }) }
}

/** The event before the registry is asked, so its project is known only by its path. */
export function eventFrom(
  { host, decoded }: Pick<Incoming, 'host' | 'decoded'>,
  id: string,
): HookEvent {
  const cwd = resolve('/', decoded.cwd ?? decoded.workspace ?? homedir())
  const place = placeOfSession(cwd, decoded.workspace)
  return {
    id,
    host: host.id,
    session: decoded.session ?? 'unknown',
    cwd,
    ...place,
    projectId: place.project,
    attended: decoded.attended ?? false,
    ...decoded.facts,
    ...decoded.data,
  }
}

/** Two requests are one event if they have the host's key and are the same to the byte. */
export function eventIdOf({ decoded, request }: Incoming): string {
  if (!decoded.dedupeKey) return request.id
  const digest = createHash('sha1').update(request.payload).digest('base64url').slice(0, 12)
  return `${request.native} ${decoded.dedupeKey.slice(-40)} ${digest}`
}

/** Fills in what only the host's transcript can tell. */
export async function addTranscriptFacts(
  event: HookEvent,
  incoming: Pick<Incoming, 'host' | 'decoded'>,
  jobs: Pick<Jobs, 'lastTurn'>,
): Promise<void> {
  const { attended, transcript } = incoming.decoded
  event.attended = attended ?? readAttendance(event, incoming)
  if (event.name === 'turn-end' && transcript && incoming.host.transcript) {
    const turn = await readFinishedTurn(event, transcript, jobs)
    event.prompt ??= turn.prompt
    event.reply ??= turn.reply
    event.origin ??= turn.origin
    event.model ??= turn.model
  }
  if (event.name === 'prompt' || event.name === 'turn-end') event.origin ??= 'human'
}

/** A host may fire the event a moment before it has written the turn to its transcript. */
async function readFinishedTurn(
  event: HookEvent<'turn-end'>,
  transcript: string,
  jobs: Pick<Jobs, 'lastTurn'>,
): Promise<TranscriptRow> {
  for (let waited = 0; ; waited += REPLY_WAIT.stepMs) {
    const turn = await jobs.lastTurn(event.host, transcript, event.turn)
    const isLagging = (event.reply ?? turn.reply) === undefined
    if (!isLagging || waited >= REPLY_WAIT.mostMs) return turn
    await sleep(REPLY_WAIT.stepMs)
  }
}

/** Read on this thread, since the guard needs it. Only the transcript's end is read, once a turn. */
function readAttendance(
  event: HookEvent,
  { host, decoded: { transcript } }: Pick<Incoming, 'host' | 'decoded'>,
): boolean {
  if (!transcript || !host.transcript) return false
  const key = `${transcript}\0${event.turn}`
  const attended = attendanceByTurn.get(key) ?? isAttended(host.transcript, transcript)
  // At the prompt the transcript may not be written yet, so its silence is not remembered.
  const isSettled = attended !== undefined || 'tool' in event
  if (event.turn && isSettled) attendanceByTurn.set(key, attended ?? false)
  return attended ?? false
}
