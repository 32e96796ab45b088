import { relative } from 'node:path'
import type { HookEvent } from '../../core/events.ts'
import { listing } from '../../core/text.ts'
import { type BuiltinContext, defineBuiltin } from '../builtin.ts'
import { mayWrite } from './read-only.ts'
import { CHECKPOINTS_TABLE, type CheckpointSettings } from './settings.ts'

const MAY_WRITE = ['edit', 'delete', 'move', 'execute', 'other'] as const
/** The first checkpoint of a large tree copies it, perhaps after waiting for another session's. */
const TIMEOUT_SECONDS = 90

/** A call that only reads never loads this. */
const follow = () => import('./follow.ts')

export const checkpoints = defineBuiltin({
  ...CHECKPOINTS_TABLE,
  needs: [{ event: 'post-tool', to: 'tell what a call changed' }],
  commands: async () => [(await import('./commands/undo.ts')).undo],
  hooks: {
    'session-start'(_, context) {
      context.onCommit(async () => (await import('./prune.ts')).dropExpired(context))
    },

    'pre-tool': {
      match: MAY_WRITE,
      timeout: TIMEOUT_SECONDS,
      run(event, context) {
        if (!mayWrite(event.tool)) return
        context.onCommit(async () => {
          const warnings = await (await follow()).beforeCall(event, context)
          for (const warning of warnings) context.report(warning)
        })
      },
    },

    'post-tool': {
      match: MAY_WRITE,
      timeout: TIMEOUT_SECONDS,
      async run(event, context) {
        if (context.dryRun || !mayWrite(event.tool)) return
        const lost = await (await follow()).afterCall(event, context)
        const names = listing(lost.map(({ path }) => relative(event.worktree, path)))
        if (lost.length > 0) {
          return {
            message: `There is no copy of ${names}, which this call deleted.`,
          }
        }
      },
    },

    prompt: giveUp,
    'turn-end': giveUp,
    'turn-failed': giveUp,
    'session-end': giveUp,
  },
})

function giveUp(event: HookEvent, context: BuiltinContext<CheckpointSettings>): void {
  context.onCommit(async () => (await follow()).giveUpOnCalls(event, context))
}
