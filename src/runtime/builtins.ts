import type { HookEvent } from '../core/events.ts'
import type { Outcome } from '../core/outcome.ts'
import { hookOf } from '../core/plugin.ts'
import type { Builtin, BuiltinContext } from '../plugins/builtin.ts'
import { BUILTINS } from '../plugins/index.ts'
import { withState } from './with-state.ts'

export interface Ran {
  answer: unknown
  /** What went wrong on the side, without spoiling the answer. */
  troubles: string[]
}

export type Services = Omit<BuiltinContext, 'state' | 'report'>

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

async function inContext(
  plugin: string,
  event: HookEvent,
  services: Services,
  work: (context: BuiltinContext) => unknown,
): Promise<Ran> {
  const { store, isTrial } = services
  const troubles: string[] = []
  const answer = await withState({ store, event, plugin, isTrial }, troubles, (state) =>
    work({ ...services, state, report: (trouble) => troubles.push(trouble) }),
  )
  return { answer, troubles }
}
