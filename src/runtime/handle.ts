import { ALL } from '../config/switches.ts'
import { messageOf } from '../core/errors.ts'
import { type Decoded, eventNameOf, type Reply, SILENCE } from '../core/host.ts'
import { hostById } from '../hosts/index.ts'
import { projectIdOf } from '../projects/index.ts'
import { now } from '../system/clock.ts'
import { noteSeen } from '../system/last-seen.ts'
import { tidyReport } from './directive.ts'
import type { Engine } from './engine.ts'
import { buildEvent } from './event.ts'
import { Exchange } from './exchange.ts'
import { parsePayload } from './payload.ts'
import { PROBE_ANSWER, PROBE_SESSION } from './probe.ts'
import { aside } from './reply.ts'
import type { Request } from './request.ts'
import { route } from './route.ts'
import { switchesFor } from './switched.ts'
import { answerUnreadable } from './unreadable.ts'

/** The whole path of one event, the same in the server and in the one-shot entry. */
export async function handle(engine: Engine, received: Request): Promise<Reply> {
  const started = now()
  const routed = route(engine.home, received)
  if (!routed) return SILENCE
  const { request, payload } = routed
  const { native, env } = request
  const host = hostById(request.host)
  const name = eventNameOf(host, native)
  if (!name) {
    return aside(SILENCE, [tidyReport(`${host.title}'s ${native} is no event of Belay's.`)])
  }
  const heading = { name, native, env }
  engine.store.dropReplaced()

  let decoded: Decoded | undefined
  try {
    decoded = host.protocol.decode({
      ...heading,
      payload: payload ?? parsePayload(request.payload),
    })
  } catch (error) {
    const { off } = switchesFor(engine.home, {}, request)
    if (off.includes(ALL)) return SILENCE
    const { directive, report } = await answerUnreadable(engine, host, name, messageOf(error), off)
    return aside(host.protocol.encode(directive, heading), [report])
  }
  if (!decoded) return SILENCE
  if (decoded.session === PROBE_SESSION) return host.protocol.encode(PROBE_ANSWER, heading)

  noteSeen(engine.home, host.id)
  const event = await buildEvent(host, decoded, request, engine.jobs)
  event.projectId = await projectIdOf(engine.home, event)
  const { transcript } = decoded
  return await new Exchange(engine, { host, event, request, transcript, started }).answer()
}
