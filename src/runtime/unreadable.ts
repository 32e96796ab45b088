import { randomUUID } from 'node:crypto'
import { loadConfig } from '../config/index.ts'
import { ALL } from '../config/switches.ts'
import type { EntryDetails } from '../core/entry.ts'
import type { EventName } from '../core/events.ts'
import type { Environment, Host, HostAnswer } from '../core/host.ts'
import { fallbackAnswer } from '../launcher/cannot-answer.ts'
import { log } from '../store/log.ts'
import { recordOutsideEvent } from './record.ts'
import { findRefusers } from './refusers.ts'
import type { Runtime } from './runtime.ts'
import { readSwitches } from './switches.ts'

interface Unreadable {
  host: Host
  name: EventName
  env: Environment
  cause: string
}

/** An event that the guard or another `refuse` hook should have seen is refused. Others go ahead. */
export async function answerUnreadable(
  runtime: Runtime,
  { host, name, env, cause }: Unreadable,
): Promise<{ answer: HostAnswer; report: string } | undefined> {
  const { home, store } = runtime
  const { off } = readSwitches(home, env)
  if (off.includes(ALL)) return undefined
  const report = `${host.title}'s ${name} payload could not be read (${cause}), so no hook saw it.`
  log(home, { kind: 'failure', text: report, host: host.id })

  const refuser =
    findRefusers(home, [], off).get(name) ??
    findRefusers(home, (await runtime.userHooks.load()).plugins, off).get(name)
  const remedy = `If this goes on, the user can upgrade Belay, or run \`belay off ${refuser}\`.`
  const reason = refuser && `${refuser} must check this first, but ${report} ${remedy}`
  const answer = fallbackAnswer(host, name, report, reason)

  const entries: EntryDetails[] = [
    { type: 'FAILED', by: 'belay', status: 'payload', reason: cause },
  ]
  if (answer.verdict) entries.push({ type: 'DENIED', by: refuser })
  const unknown = { session: 'unknown', project: '', projectId: '' }
  const source = { ...unknown, id: randomUUID(), name, host: host.id }
  await recordOutsideEvent(home, store, { config: loadConfig(home).value, off }, source, entries)
  return { answer, report }
}
