import { messageOf } from '../core/errors.ts'
import {
  type Decoded,
  eventNameOf,
  type Host,
  type HostAnswer,
  type Reply,
  SILENCE,
} from '../core/host.ts'
import { hostById } from '../hosts/index.ts'
import { tidyReport } from '../store/log.ts'
import { now } from '../system/clock.ts'
import { noteSeen } from '../system/last-seen.ts'
import { parsePayload } from './payload.ts'
import { PROBE_ANSWER, PROBE_SESSION } from './probe.ts'
import type { Request } from './request.ts'
import { route } from './route.ts'
import type { Runtime } from './runtime.ts'
import { answerUnreadable } from './unreadable.ts'

/** A request whose payload has been read. */
export interface Incoming {
  host: Host
  request: Request
  decoded: Decoded
  /** When Belay began to work on it. */
  started: number
  encode(answer: HostAnswer): Reply
}

/** A stage has answered the request, and no later stage runs. */
export interface Answered {
  reply: Reply
}

export async function decode(runtime: Runtime, received: Request): Promise<Incoming | Answered> {
  const started = now()
  const routed = route(runtime.home, received)
  if (!routed) return { reply: SILENCE }
  const { request, payload } = routed
  const { native, env } = request
  const host = hostById(request.host)
  const name = eventNameOf(host, native)
  if (!name) {
    const line = tidyReport(`${host.title}'s ${native} is no event of Belay's.`)
    return { reply: withStderr(SILENCE, [line]) }
  }
  const encode = (answer: HostAnswer): Reply =>
    host.protocol.encode(answer, { name, native, env, payload })

  let decoded: Decoded | undefined
  try {
    const parsed = payload ?? parsePayload(request.payload)
    decoded = host.protocol.decode({ name, native, env, payload: parsed })
  } catch (error) {
    const unread = await answerUnreadable(runtime, { host, name, env, cause: messageOf(error) })
    return { reply: unread ? withStderr(encode(unread.answer), [unread.report]) : SILENCE }
  }
  if (!decoded) return { reply: SILENCE }
  if (decoded.session === PROBE_SESSION) return { reply: encode(PROBE_ANSWER) }
  noteSeen(runtime.home, host.id)
  return { host, request, decoded, started, encode }
}

/** Adds lines for the host's debug view, unless the error stream is carrying a refusal. */
export function withStderr(reply: Reply, lines: string[]): Reply {
  if (reply.exitCode !== 0 || lines.length === 0) return reply
  return { ...reply, stderr: lines.map((line) => `belay: ${line}\n`).join('') }
}
