import { label } from '../core/context.ts'
import type { EntryDetails } from '../core/entry.ts'
import { messageOf } from '../core/errors.ts'
import { notice, type Outcome } from '../core/outcome.ts'
import { recordingFor } from '../plugins/recording.ts'
import { recordEntries, type Source } from '../sessions/index.ts'
import { log } from '../store/log.ts'
import type { Store } from '../store/store.ts'
import type { Home } from '../system/home.ts'
import type { EventRun } from './event-run.ts'
import type { Jobs } from './jobs.ts'
import type { Invocation } from './runner/task.ts'

const NOT_WRITTEN = 'an entry could not be written'

/** Adds an event, its verdict and what plugins had to say to the session's record. */
export async function recordRun(
  jobs: Pick<Jobs, 'record'>,
  run: EventRun,
  outcome: Outcome,
  ms: number,
): Promise<void> {
  const { event, config, off } = run.invocation
  const added = [...outcome.context, ...outcome.continuations]
  const contextLength = added.reduce((sum, part) => sum + label(part).length, 0)
  const { entries } = run
  try {
    await jobs.record({ ...recordingFor(config, off), event, outcome, entries, ms, contextLength })
  } catch (error) {
    run.reports.push(notice('audit', `${NOT_WRITTEN}: ${messageOf(error)}`))
  }
}

/** For entries that no reply is waiting on, so a failure can only be logged. */
export async function recordOutsideEvent(
  home: Home,
  store: Store,
  { config, off }: Pick<Invocation, 'config' | 'off'>,
  source: Source,
  entries: readonly EntryDetails[],
): Promise<void> {
  const { keepsTrail, retention } = recordingFor(config, off)
  try {
    if (keepsTrail) await recordEntries(home, store, { source, entries, retention })
  } catch (error) {
    const { host, session } = source
    log(home, {
      kind: 'failure',
      text: `audit: ${NOT_WRITTEN}: ${messageOf(error)}`,
      host,
      session,
    })
  }
}
