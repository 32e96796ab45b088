import { randomUUID } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { emptyOutcome } from '../../src/core/outcome.ts'
import { sampleEvent } from '../../src/core/sample.ts'
import { recordEvent, sessionsService } from '../../src/sessions/index.ts'
import { Store } from '../../src/store/store.ts'
import { homeAt } from '../../src/system/home.ts'
import { scratch } from './scratch.ts'

export const SCOPE = { host: 'codex', session: 'first', project: '/project', projectId: '/project' }

/** Writes made-up events to the record of a scratch home, as the runtime does. */
export function recorder(defaults = {}, root = scratch()) {
  const home = homeAt(root)
  const store = new Store(root)
  onTestFinished(() => store.close())

  async function record(name, { callId, ...sketch } = {}, { outcome, ...options } = {}) {
    const event = sampleEvent(name, { id: randomUUID(), ...SCOPE, ...sketch })
    await recordEvent(home, store, {
      event: callId ? { ...event, tool: { ...event.tool, id: callId } } : event,
      outcome: { ...emptyOutcome(), ...outcome },
      entries: [],
      keepsTrail: true,
      keepsText: true,
      retention: { keep_days: 90, keep_entries: 1e6 },
      ms: 1,
      contextLength: 0,
      ...defaults,
      ...options,
    })
  }
  return { home, store, record, sessions: sessionsService(home, store, SCOPE) }
}
