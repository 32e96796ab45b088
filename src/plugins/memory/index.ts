import { messageOf } from '../../core/errors.ts'
import type { Builtin } from '../builtin.ts'
import { closeTurn, dropOpenTurns, noteFiles, openTurn } from './capture.ts'
import { memoryJoiner } from './join.ts'
import { briefFor, noteCompaction, recallFor, restore, SUMMARY_REQUEST } from './recall.ts'

export const memory: Builtin = {
  name: 'memory',
  needs: [
    { event: 'turn-end', to: 'capture turns' },
    { event: 'prompt', effect: 'context', to: 'add memories to a prompt at once' },
    { event: 'pre-compact', effect: 'context', to: 'ask that memory ids survive a compaction' },
  ],
  tools: async () => (await import('./tools.ts')).TOOLS,
  joiner: memoryJoiner,
  hooks: {
    'session-start'(event, context) {
      if (context.config.memory.recall) return { context: briefFor(event, context) }
    },

    async prompt(event, context) {
      // A store that cannot be written may still be read.
      await openTurn(event, context).catch((error) => context.report(messageOf(error)))
      if (!context.config.memory.recall) return
      // Some hosts do not start the session again after a compaction.
      const parts = [restore(event, context), recallFor(event, context)]
      return { context: parts.filter(Boolean).join('\n') || undefined }
    },

    'post-tool': { match: ['edit', 'delete', 'move'], run: noteFiles },

    'pre-compact'(_, context) {
      noteCompaction(context)
      if (context.effects.includes('context')) return { context: SUMMARY_REQUEST }
    },

    'turn-end': closeTurn,
    'session-end': dropOpenTurns,
  },
}
