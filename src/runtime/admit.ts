import { ALL, isOff } from '../config/switches.ts'
import { messageOf } from '../core/errors.ts'
import { SILENCE } from '../core/host.ts'
import { notice } from '../core/outcome.ts'
import type { Answered, Incoming } from './decode.ts'
import { addTranscriptFacts, buildEvent } from './event.ts'
import type { EventRun } from './event-run.ts'
import { linkCaller } from './mcp-caller.ts'
import { prepareRun } from './run-event.ts'
import type { Runtime } from './runtime.ts'
import {
  type InSession,
  isNew,
  isPrivateTurn,
  markPrivateTurn,
  withSessionState,
} from './session-state.ts'
import { followShell } from './shell-folder.ts'
import { readSwitches } from './switches.ts'

/** Decides whether plugins should see an event, and gathers what they are run with. */
export async function admit(runtime: Runtime, incoming: Incoming): Promise<EventRun | Answered> {
  const { home } = runtime
  const { host, request, decoded } = incoming
  const { capabilities } = host.protocol
  // Another process may have moved or replaced a database since the last event.
  runtime.store.dropReplaced()
  decoded.cwd = await followShell(runtime, incoming)
  const event = await buildEvent(home, incoming)
  const run = prepareRun(home, event, { capabilities, env: request.env, dryRun: false })
  run.invocation.transcript = decoded.transcript
  run.invocation.effects = run.invocation.effects.filter((each) => !decoded.lacks?.includes(each))

  await followPrivateTurn(runtime, run, request.id)
  if (run.invocation.off.includes(ALL)) {
    // The MCP server may run in another folder, and learns only this way that Belay is off here.
    const input = await linkCaller(runtime, incoming, run)
    return { reply: input ? incoming.encode({ input }) : SILENCE }
  }
  // Writes go by the request's id, because a host may send the same bytes for two turn ends.
  const inSession: InSession = (work) => withSessionState(runtime.store, run, work, request.id)
  if (!(await isNew(event, inSession))) return { reply: SILENCE }
  await addTranscriptFacts(event, incoming, runtime.background)
  await tidyUp(runtime, run)
  return run
}

/** A turn that strays into a project where memory is off is not remembered, wherever it ends. */
async function followPrivateTurn(
  { home, store }: Runtime,
  run: EventRun,
  requestId: string,
): Promise<void> {
  const { event, env, off } = run.invocation
  if (isOff(off, 'memory')) {
    const { worktree, projectId } = event
    const isOffAnyway = isOff(readSwitches(home, env, { worktree, projectId }).off, 'memory')
    if (!isOffAnyway) await withSessionState(store, run, markPrivateTurn, requestId)
  } else if (event.name === 'turn-end' && (await withSessionState(store, run, isPrivateTurn))) {
    // A turn without a reply is neither captured nor kept for later.
    event.reply = ''
  }
}

/** Upkeep that may be slow, and so is never done at a tool call. */
async function tidyUp({ background }: Runtime, run: EventRun): Promise<void> {
  const { name, projectId } = run.invocation.event
  try {
    if (name === 'session-start' || name === 'prompt') await background.finishJoins(projectId)
    if (name === 'session-start') await background.sweep()
  } catch (error) {
    run.reports.push(notice('Belay', messageOf(error)))
  }
}
