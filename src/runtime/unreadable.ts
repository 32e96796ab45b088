import { randomUUID } from 'node:crypto'
import { loadConfig } from '../config/index.ts'
import { isOff } from '../config/switches.ts'
import { REFUSALS } from '../core/answers.ts'
import { messageOf } from '../core/errors.ts'
import type { EventName } from '../core/events.ts'
import type { Host, HostAnswer } from '../core/host.ts'
import { recordEntries } from '../sessions/index.ts'
import { log } from '../store/log.ts'
import type { Engine } from './engine.ts'

/** Input that cannot be read blocks nothing, unless a `refuse` hook should have seen it. */
export async function answerUnreadable(
  engine: Engine,
  host: Host,
  name: EventName,
  cause: string,
  off: readonly string[],
): Promise<{ directive: HostAnswer; report: string }> {
  const report = `${host.title}'s ${name} payload could not be read (${cause}), so no hook saw it.`
  log(engine.home, { kind: 'failure', text: report, host: host.id })
  const refuser = (await engine.userHooks.refusers(off)).get(name)
  const reason = refuser && `${refuser} must check this first, but ${report}`
  const directive = unansweredDirective(host, name, report, reason)
  if (!isOff(off, 'audit'))
    await noteInTrail(engine, host, name, cause, directive.verdict && refuser)
  return { directive, report }
}

async function noteInTrail(
  { home, store }: Engine,
  host: Host,
  name: EventName,
  cause: string,
  deniedBy?: string,
): Promise<void> {
  const source = {
    id: randomUUID(),
    name,
    host: host.id,
    session: 'unknown',
    project: '',
    projectId: '',
  }
  const failure = { type: 'FAILED', by: 'belay', status: 'payload', reason: cause } as const
  const denial = deniedBy ? [{ type: 'DENIED', by: deniedBy } as const] : []
  try {
    const retention = loadConfig(home).value.audit
    await recordEntries(home, store, { source, entries: [failure, ...denial], retention })
  } catch (error) {
    log(home, { kind: 'failure', text: `an audit entry could not be written: ${messageOf(error)}` })
  }
}

/** Tells the user, and refuses if there is a reason to and the host can. */
export function unansweredDirective(
  host: Host,
  name: EventName,
  report: string,
  reason?: string,
): HostAnswer {
  const effects = host.protocol.capabilities[name]?.effects ?? []
  const decision = REFUSALS[name]
  if (reason && decision && decision !== 'refuse' && effects.includes(decision)) {
    return { verdict: { decision, reason } }
  }
  return effects.includes('message') ? { message: `belay: ${report}` } : {}
}
