import { createHash } from 'node:crypto'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HookEvent } from '../core/events.ts'
import type { Decoded, Host, TranscriptRow } from '../core/host.ts'
import { placeOfSession } from '../system/project.ts'
import type { Jobs } from './jobs.ts'
import type { Request } from './request.ts'

const REPLY_WAIT = { stepMs: 50, mostMs: 500 }
const SMALL_PAYLOAD = 4096
const MOST_TURNS = 500
const attendanceByTurn = new Map<string, boolean>()

/** Completes what the payload said with what the disk and the transcript say. */
export async function buildEvent(
  host: Host,
  decoded: Decoded,
  request: Request,
  jobs: Jobs,
): Promise<HookEvent> {
  const cwd = resolve('/', decoded.cwd ?? decoded.workspace ?? homedir())
  const place = placeOfSession(cwd, decoded.workspace)
  const event: HookEvent = {
    id: identify(decoded, request),
    host: host.id,
    session: decoded.session ?? 'unknown',
    cwd,
    ...place,
    projectId: place.project,
    attended: decoded.attended ?? (await attendanceOf(host, decoded, jobs)),
    ...decoded.facts,
    ...decoded.data,
  }
  if (event.name === 'turn-end' && decoded.transcript) {
    const turn = await finishedTurn(event, decoded.transcript, jobs)
    event.prompt ??= turn.prompt
    event.reply ??= turn.reply
    event.origin ??= turn.origin
    event.model ??= turn.model
  }
  if (event.name === 'prompt' || event.name === 'turn-end') event.origin ??= 'human'
  return event
}

/** A host may fire the event a moment before it has written the reply to its transcript. */
async function finishedTurn(
  event: HookEvent<'turn-end'>,
  transcript: string,
  jobs: Jobs,
): Promise<TranscriptRow> {
  for (let waited = 0; ; waited += REPLY_WAIT.stepMs) {
    const turn = await jobs.lastTurn(event.host, transcript, event.turn)
    const isLagging = turn.prompt !== undefined && (event.reply ?? turn.reply) === undefined
    if (!isLagging || waited >= REPLY_WAIT.mostMs) return turn
    await sleep(REPLY_WAIT.stepMs)
  }
}

/** Two requests are one event if they bear the host's mark and are the same to the byte. */
function identify({ dedupeKey }: Decoded, { id, native, payload }: Request): string {
  if (!dedupeKey) return id
  const digest =
    payload.length > SMALL_PAYLOAD
      ? createHash('sha1').update(payload).digest('hex')
      : checksum(payload)
  return `${native} ${dedupeKey.slice(-40)} ${digest}`
}

/** FNV-1a, for the usual payload: loading Node's crypto would take a tenth of a one-shot event. */
function checksum(bytes: Uint8Array): string {
  let hash = 0x811c9dc5
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193)
  return (hash >>> 0).toString(36)
}

async function attendanceOf(host: Host, decoded: Decoded, jobs: Jobs): Promise<boolean> {
  const { transcript, facts } = decoded
  if (!transcript) return false
  const key = `${transcript}\0${facts.turn}`
  const attended = attendanceByTurn.get(key) ?? (await jobs.isAttended(host.id, transcript))
  if (attendanceByTurn.size >= MOST_TURNS) attendanceByTurn.clear()
  // A transcript that does not exist yet may still come to say.
  if (facts.turn && (attended !== undefined || 'tool' in decoded.data)) {
    attendanceByTurn.set(key, attended ?? false)
  }
  return attended ?? false
}
