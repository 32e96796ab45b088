import * as v from 'valibot'
import type { HookEvent } from '../../core/events.ts'
import { HOUR_MS } from '../../core/time.ts'
import { type BuiltinContext, defineBuiltin } from '../builtin.ts'
import { deleteAccounts, identityDatabase } from './accounts.ts'
import { introduction, POST_STATUS_INSTRUCTIONS } from './instructions.ts'
import { IDENTITY_TABLE, type IdentitySettings } from './settings.ts'

const LONGEST_STATUS = 1000

export const identity = defineBuiltin({
  ...IDENTITY_TABLE,
  isEnabled: ({ enabled }) => enabled,
  needs: [{ event: 'subagent-start', to: 'give a subagent an account of its own' }],
  commands: async () => [(await import('./commands/identity.ts')).identity],
  tools: {
    post_status: {
      description: POST_STATUS_INSTRUCTIONS,
      destructive: false,
      openWorld: false,
      input: { text: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(LONGEST_STATUS)) },
      async run({ text }, context) {
        const { postStatus } = await import('./post-status.ts')
        return await postStatus(text, context)
      },
    },
  },
  hooks: {
    'session-start'(event, context) {
      if (context.dryRun) return
      keepAlive(event, context)
      remove(context, 'seen < ?', Date.now() - context.settings.sweep_hours * HOUR_MS)
      return welcome(event, context)
    },
    'subagent-start': (event, context) => (context.dryRun ? undefined : welcome(event, context)),
    prompt: (event, context) => context.onCommit(() => keepAlive(event, context)),
    'turn-end': (event, context) => context.onCommit(() => keepAlive(event, context)),
    'session-end': ({ host, session }, context) =>
      context.onCommit(() => remove(context, 'host = ? AND session = ?', host, session)),
  },

  // Only the outcome tells whether a hook has made the subagent go on.
  observe(event, { continuations }, context) {
    if (event.name !== 'subagent-stop' || !event.agent || context.dryRun) return
    if (continuations.length > 0 && !event.continued) return
    const { host, session, agent } = event
    remove(context, 'host = ? AND session = ? AND agent = ?', host, session, agent.id)
  },
})

async function welcome(
  event: HookEvent,
  context: BuiltinContext<IdentitySettings>,
): Promise<{ context: string }> {
  const { provision } = await import('./provision.ts')
  return { context: introduction((await provision(event, context)).did) }
}

function keepAlive({ host, session }: HookEvent, { store }: BuiltinContext): void {
  const touch = "UPDATE accounts SET seen = ? WHERE host = ? AND session = ? AND agent = ''"
  identityDatabase(store).run(touch, Date.now(), host, session)
}

function remove(
  { store, record }: BuiltinContext,
  condition: string,
  ...values: (string | number)[]
): void {
  const deleted = deleteAccounts(identityDatabase(store), condition, ...values)
  for (const did of deleted) record({ type: 'ACTION', status: 'account deleted', identity: did })
}
