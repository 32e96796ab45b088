import type { HookEvent } from '../../core/events.ts'
import type { Builtin, BuiltinContext } from '../builtin.ts'
import { deleteAccounts, identityDatabase } from './accounts.ts'
import { introduction } from './instructions.ts'

const HOUR_MS = 3_600_000

export const identity: Builtin = {
  name: 'identity',
  isEnabled: (config) => config.identity.enabled,
  needs: [{ event: 'subagent-start', to: 'give a subagent an account of its own' }],
  tools: async () => (await import('./post-status.ts')).TOOLS,
  hooks: {
    'session-start'(event, context) {
      keepAlive(event, context)
      remove(context, 'seen < ?', Date.now() - context.config.identity.sweep_hours * HOUR_MS)
      return welcome(event, context)
    },
    'subagent-start': welcome,
    prompt: keepAlive,
    'turn-end': keepAlive,
    'session-end': ({ host, session }, context) =>
      remove(context, 'host = ? AND session = ?', host, session),
  },

  // Only the outcome tells whether a hook has made the subagent go on.
  observe(event, { continuations }, context) {
    if (event.name !== 'subagent-stop' || !event.agent) return
    if (continuations.length > 0 && !event.continued) return
    remove(
      context,
      'host = ? AND session = ? AND agent = ?',
      event.host,
      event.session,
      event.agent.id,
    )
  },
}

async function welcome(
  event: HookEvent,
  context: BuiltinContext,
): Promise<{ context: string } | undefined> {
  if (context.dryRun) return undefined
  const { provision } = await import('./provision.ts')
  return { context: introduction((await provision(event, context)).did) }
}

function keepAlive({ host, session }: HookEvent, { store, dryRun }: BuiltinContext): void {
  const touch = "UPDATE accounts SET seen = ? WHERE host = ? AND session = ? AND agent = ''"
  if (!dryRun) identityDatabase(store).run(touch, Date.now(), host, session)
}

function remove(
  { store, dryRun, record }: BuiltinContext,
  condition: string,
  ...values: (string | number)[]
): void {
  const deleted = dryRun ? [] : deleteAccounts(identityDatabase(store), condition, ...values)
  for (const did of deleted) record({ type: 'ACTION', status: 'account deleted', identity: did })
}
