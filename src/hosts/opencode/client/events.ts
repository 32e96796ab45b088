import type { HostAnswer } from '../../../core/host.ts'
import type { ClientFacts } from '../../in-process/contract.ts'
import type { BusEvent, Part, ToolPart } from './api.ts'
import type { Link } from './link.ts'
import type { Session, Turn } from './session.ts'

/** Follows OpenCode's event bus, which waits for no listener. */
export function observe(link: Link, event: BusEvent): void {
  if (event.type === 'session.created') {
    link.created.set(event.properties.info.id, event.properties.info)
  } else if (event.type === 'message.part.updated') {
    const { part } = event.properties
    const session = link.sessions.get(part.sessionID)
    if (session) observePart(link, session, part)
  } else if (event.type === 'session.idle' || event.type === 'session.compacted') {
    const session = link.sessions.get(event.properties.sessionID)
    if (!session) return
    session.isCompacting = false
    if (event.type === 'session.idle') endTurn(link, session)
    else link.report(session, 'session.compacted', { event })
  } else if (event.type === 'session.error') {
    // The turn has failed only if the session then goes idle. After a compaction it carries on.
    const turn = link.sessions.get(event.properties.sessionID ?? '')?.turn
    if (turn) turn.failure = event
  } else if (event.type === 'permission.asked' || event.type === 'question.asked') {
    const session = link.sessions.get(event.properties.sessionID)
    if (session && !link.isOneShot) link.report(session, event.type, {})
  }
}

function observePart(link: Link, session: Session, part: Part): void {
  if (part.type === 'step-start') {
    session.stepCalledTool = false
    if (session.turn) session.turn.failure = undefined
  } else if (part.type === 'compaction') {
    session.isCompactionManual = !part.auto
  } else if (part.type === 'tool') {
    observeTool(link, session, part)
  } else if (part.type === 'step-finish' && part.reason === 'stop') {
    const isLastStep = !session.stepCalledTool && !session.isCompacting
    if (isLastStep && link.isOneShot && !session.root) endTurnBeforeExit(link, session)
  }
}

/** A tool that throws fires no `tool.execute.after`. */
function observeTool(link: Link, session: Session, { tool, callID, state }: ToolPart): void {
  session.stepCalledTool = true
  if (state.status !== 'error' || !session.running.delete(callID)) return
  const payload = { input: { tool, callID, args: state.input }, output: { output: state.error } }
  link.report(session, 'tool.execute.after', payload, { failed: true })
}

/** A session goes idle twice after an error, so only an open turn ends. */
export function endTurn(link: Link, session: Session): void {
  const { turn, root } = session
  if (!turn?.isOpen) return
  const ending = close(turn)
  if (turn.failure && !root) {
    link.report(session, 'session.error', { event: turn.failure })
    return
  }
  session.enqueue(async () => {
    const answer = await link.ask(session, root ? 'session.idle.child' : 'session.idle', {}, ending)
    // With no reply the turn was interrupted or has failed, and should stay stopped.
    if (ending.reply && !link.isOneShot) carryOn(link, session, turn, answer)
  })
}

/** Idle is too late for `run`. A message added before its loop looks for one keeps it going. */
function endTurnBeforeExit(link: Link, session: Session): void {
  const { turn } = session
  if (!turn?.isOpen) return
  carryOn(link, session, turn, link.askBlocking(session, 'session.idle', close(turn)))
}

function close(turn: Turn): ClientFacts {
  turn.isOpen = false
  const { prompt, reply, continuation, message } = turn
  return { prompt, reply, turn: message.id, automated: !prompt, continued: Boolean(continuation) }
}

function carryOn(link: Link, session: Session, turn: Turn, { continue: text }: HostAnswer): void {
  if (!text || session.turn !== turn) return
  turn.continuation = text
  // Without these, OpenCode would fall back to its default agent and so leave plan mode.
  const { agent, model } = turn.message
  const body = { agent, model, variant: model.variant, parts: [{ type: 'text' as const, text }] }
  link.host.client.session.promptAsync({ path: { id: session.id }, body }).catch(() => undefined)
}
