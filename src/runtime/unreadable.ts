import { REFUSALS } from '../core/answers.ts'
import type { EventName } from '../core/events.ts'
import type { Directive, Host } from '../core/host.ts'
import { log } from '../store/log.ts'
import type { Engine } from './engine.ts'

/** Input that cannot be read blocks nothing, unless a `refuse` hook should have seen it. */
export async function answerUnreadable(
  engine: Engine,
  host: Host,
  name: EventName,
  cause: string,
  off: readonly string[],
): Promise<{ directive: Directive; report: string }> {
  const report = `${host.title}'s ${name} payload could not be read (${cause}), so no hook saw it.`
  log(engine.home, { kind: 'failure', text: report, host: host.id })
  const refuser = (await engine.userHooks.refusers(off)).get(name)
  const reason = refuser && `${refuser} must check this first, but ${report}`
  return { directive: unansweredDirective(host, name, report, reason), report }
}

/** Tells the user, and refuses if there is a reason to and the host can. */
export function unansweredDirective(
  host: Host,
  name: EventName,
  report: string,
  reason?: string,
): Directive {
  const effects = host.capabilities[name]?.effects ?? []
  const decision = REFUSALS[name]
  if (reason && decision && decision !== 'refuse' && effects.includes(decision)) {
    return { verdict: { decision, reason } }
  }
  return effects.includes('message') ? { message: `belay: ${report}` } : {}
}
