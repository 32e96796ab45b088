import type { EntryDetails } from '../core/entry.ts'
import type { HookEvent } from '../core/events.ts'
import type { Outcome } from '../core/outcome.ts'
import { hookOf } from '../core/plugin.ts'
import type { Builtin, BuiltinContext } from '../plugins/builtin.ts'
import { BUILTINS } from '../plugins/index.ts'
import { withState } from './with-state.ts'

export interface Ran {
  answer: unknown
  /** What went wrong on the side, without spoiling the answer. */
  warnings: string[]
  happenings: EntryDetails[]
}

export type Services = Omit<BuiltinContext, 'state' | 'report' | 'record'>

export function runBuiltin(name: string, event: HookEvent, services: Services): Promise<Ran> {
  const plugin = BUILTINS.find((each) => each.name === name)
  const hook = plugin && hookOf(plugin, event.name)
  return inContext(name, event, services, (context) => hook?.run(event, context))
}

export function observeWith(
  { name, observe }: Builtin,
  event: HookEvent,
  outcome: Outcome,
  services: Services,
): Promise<Ran> {
  return inContext(name, event, services, (context) => observe?.(event, outcome, context))
}

/** Runs a built-in's code for an event or an MCP call, and gathers what it reports and records. */
export async function inContext(
  plugin: string,
  event: Pick<HookEvent, 'id' | 'host' | 'session'>,
  services: Services,
  work: (context: BuiltinContext) => unknown,
): Promise<Ran> {
  const { store, dryRun } = services
  const ran: Ran = { answer: undefined, warnings: [], happenings: [] }
  const report = (trouble: string): void => void ran.warnings.push(trouble)
  const record = (happening: EntryDetails): void =>
    void ran.happenings.push({ by: plugin, ...happening })
  ran.answer = await withState({ store, event, plugin, dryRun }, ran.warnings, (state) => {
    // The work starts over if it meets a lock.
    ran.happenings = []
    return work({ ...services, state, report, record })
  })
  return ran
}
