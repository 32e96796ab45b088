import { messageOf } from '../../core/errors.ts'
import { defineBuiltin } from '../builtin.ts'
import { closeTurn, dropOpenTurns, noteFiles, openTurn } from './capture.ts'
import { memoryJoiner } from './join.ts'
import { briefFor, noteCompaction, recallFor, restore, SUMMARY_REQUEST } from './recall.ts'
import { MEMORY_TABLE } from './settings.ts'
import { TOOLS } from './tools.ts'

export const memory = defineBuiltin({
  ...MEMORY_TABLE,
  needs: [
    { event: 'turn-end', to: 'capture turns' },
    { event: 'prompt', effect: 'context', to: 'add memories to a prompt at once' },
    { event: 'pre-compact', effect: 'context', to: 'ask that memory ids survive a compaction' },
  ],
  tools: TOOLS,
  joiner: memoryJoiner,
  commands: async () => (await import('./commands/index.ts')).COMMANDS,
  hooks: {
    'session-start'(event, context) {
      if (context.settings.recall) return { context: briefFor(event, context) }
    },

    prompt(event, context) {
      // Reported and not thrown, since a store that cannot be written may still be read.
      const report = (error: unknown): void => context.report(messageOf(error))
      context.onCommit(() => openTurn(event, context).catch(report))
      if (!context.settings.recall) return
      // Some hosts do not start the session again after a compaction.
      const restored = restore(event, context)
      const parts = [restored?.text, recallFor(event, context, restored?.ids)]
      return { context: parts.filter(Boolean).join('\n') || undefined }
    },

    'post-tool': { match: ['edit', 'delete', 'move'], run: noteFiles },

    'pre-compact'(_, context) {
      context.onCommit(() => noteCompaction(context))
      if (context.effects.includes('context')) return { context: SUMMARY_REQUEST }
    },

    'turn-end': closeTurn,
    'session-end': dropOpenTurns,
  },
})
