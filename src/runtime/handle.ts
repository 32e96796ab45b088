import { appendFileSync } from 'node:fs'
import { ALL, switchedOff } from '../config/switches.ts'
import { messageOf } from '../core/errors.ts'
import type { HookEvent } from '../core/events.ts'
import {
  type Decoded,
  eventNameOf,
  type Host,
  type Reply,
  SILENCE,
  type Signal,
} from '../core/host.ts'
import type { Fields } from '../core/json.ts'
import { notice, type Outcome } from '../core/outcome.ts'
import type { State } from '../core/plugin.ts'
import { hostById } from '../hosts/index.ts'
import { log } from '../store/log.ts'
import { placeOf } from '../system/project.ts'
import { isOwnCall, tieCall } from './calls.ts'
import {
  beginTurn,
  endSession,
  markContinued,
  reopenSession,
  wasContinued,
} from './conversation.ts'
import { compose, tidyReport } from './directive.ts'
import type { Engine } from './engine.ts'
import { buildEvent } from './event.ts'
import { parsePayload } from './payload.ts'
import { PROBE_DIRECTIVE, PROBE_SESSION } from './probe.ts'
import type { Request } from './request.ts'
import { route } from './route.ts'
import { noteSighting } from './sightings.ts'
import { answerUnreadable } from './unreadable.ts'
import { withState } from './with-state.ts'

type Heading = Omit<Signal, 'payload'>

/** The whole path of one event, the same in the server and in the one-shot entry. */
export async function handle(engine: Engine, received: Request): Promise<Reply> {
  const routed = route(engine.home, received)
  if (!routed) return SILENCE
  const { request, payload } = routed
  const { native, env } = request
  const host = hostById(request.host)
  const name = eventNameOf(host, native)
  if (!name)
    return aside(SILENCE, [tidyReport(`${host.title}'s ${native} is no event of Belay's.`)])
  const heading = { name, native, env }
  engine.store.dropReplaced()

  let decoded: Decoded | undefined
  try {
    decoded = host.decode({ ...heading, payload: payload ?? parsePayload(request.payload) })
  } catch (error) {
    const { off } = switchesFor(engine, [], request)
    if (off.includes(ALL)) return SILENCE
    const { directive, report } = await answerUnreadable(engine, host, name, messageOf(error), off)
    return aside(host.encode(directive, heading), [report])
  }
  if (!decoded) return SILENCE
  const event = await buildEvent(host, decoded, request, engine.jobs)
  return await answer(engine, host, event, heading, request, decoded.transcript)
}

async function answer(
  engine: Engine,
  host: Host,
  event: HookEvent,
  heading: Heading,
  request: Request,
  transcript: string | undefined,
): Promise<Reply> {
  if (event.session === PROBE_SESSION) return host.encode(PROBE_DIRECTIVE, heading)
  noteSighting(engine.home, host.id)
  const projects = [event.project]
  if (!event.cwd.startsWith(event.worktree)) projects.push(placeOf(event.cwd).project)
  const { off, troubles } = switchesFor(engine, projects, request)
  const inSession = <Result>(id: string, work: (state: State) => Result): Promise<Result> => {
    const options = { store: engine.store, event: { ...event, id }, plugin: 'belay' }
    return withState(options, troubles, ({ session }) => work(session))
  }
  const tie = async (): Promise<Fields | undefined> => {
    try {
      if (event.name !== 'pre-tool' || !(await isOwnCall(engine.home, host, event)))
        return undefined
      return await inSession(event.id, () =>
        tieCall(engine.store, host, event, { transcript, off }),
      )
    } catch (error) {
      troubles.push(`the caller could not be noted: ${messageOf(error)}`)
      return undefined
    }
  }
  if (off.includes(ALL)) {
    // The MCP server may run in another folder, and learns only this way that Belay is off here.
    const input = await tie()
    return input ? host.encode({ input }, heading) : SILENCE
  }

  // Turns are counted by request: a host that repeats a stop to the byte must still be let go.
  if ('continued' in event) {
    event.continued ||= await inSession(request.id, (state) => wasContinued(state, event))
  } else if (event.name === 'prompt') {
    if (!(await inSession(request.id, (state) => beginTurn(state, event)))) return SILENCE
  } else if (event.name === 'session-start') {
    await inSession(request.id, reopenSession)
    await engine.jobs.sweep().catch((error) => troubles.push(messageOf(error)))
  } else if (event.name === 'session-end') {
    if (!(await inSession(request.id, (state) => endSession(state, event)))) return SILENCE
  }

  const outcome = await engine.run(host, event, {
    off,
    isTimed: Boolean(request.env.BELAY_DEBUG),
    isMarked: event.id !== request.id,
  })
  const input = outcome.verdict?.decision === 'deny' ? undefined : await tie()
  outcome.reports.push(...troubles.map((trouble) => notice('Belay', trouble)))
  const { directive, reports } = await inSession(event.id, (state) =>
    compose(host, event, outcome, state),
  )
  if (directive.continue) await inSession(request.id, (state) => markContinued(state, event))

  const reply = host.encode({ ...directive, input }, heading)
  for (const text of appendVariables(reply)) reports.push({ kind: 'failure', text })
  if (request.env.BELAY_DEBUG) reports.push({ kind: 'debug', text: traceOf(event, outcome) })
  for (const report of reports)
    log(engine.home, { ...report, host: host.id, session: event.session })
  return aside(
    reply,
    reports.map(({ text }) => text),
  )
}

function switchesFor(
  { home }: Engine,
  projects: string[],
  { env }: Request,
): { off: string[]; troubles: string[] } {
  try {
    return { off: switchedOff(home, projects, env.BELAY_OFF), troubles: [] }
  } catch (error) {
    // The user may have opted out, so nothing is recorded until the file is mended.
    return { off: ['memory', 'audit'], troubles: [messageOf(error)] }
  }
}

function appendVariables({ append }: Reply): string[] {
  try {
    if (append) appendFileSync(append.file, append.text)
    return []
  } catch (error) {
    return [tidyReport(`variables could not be handed to the host: ${messageOf(error)}`)]
  }
}

/** Adds lines for the host's debug view, unless the error stream is carrying a refusal. */
function aside(reply: Reply, lines: string[]): Reply {
  if (reply.exitCode !== 0 || lines.length === 0) return reply
  return { ...reply, stderr: lines.map((line) => `belay: ${line}\n`).join('') }
}

function traceOf(event: HookEvent, { runs }: Outcome): string {
  const steps = runs.map(({ source, ms, answer }) => {
    const said = answer ? (answer.decision ?? Object.keys(answer).join('+')) : 'failed'
    return `${source} ${said || 'nothing'} ${ms.toFixed(1)} ms`
  })
  return `${event.host} ${event.name}: ${steps.join(', ') || 'no hook applies'}`
}
