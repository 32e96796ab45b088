import type { Answer } from '../../core/answers.ts'
import { messageOf } from '../../core/errors.ts'
import { type BuiltinContext, defineBuiltin } from '../builtin.ts'
import { closeCrashedTurns, closeSession, closeTurn, noteFiles, openTurn } from './capture.ts'
import { askForConsent } from './consent.ts'
import { memoryJoiner } from './join.ts'
import {
  briefFor,
  describeBrief,
  describeRecalled,
  noteCompaction,
  recallFor,
  restore,
  SUMMARY_REQUEST,
  type Told,
} from './recall.ts'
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
    async 'session-start'(event, context) {
      await closeCrashedTurns(event, context).catch(reporter(context))
      const describe = event.reason === 'compact' ? describeRecalled : describeBrief
      const told = context.settings.recall
        ? tell(context, describe, await briefFor(event, context))
        : {}
      const messages = [told?.message, askForConsent(context)].filter(Boolean)
      return { ...told, message: messages.join(' ') || undefined }
    },

    async prompt(event, context) {
      await closeCrashedTurns(event, context).catch(reporter(context))
      context.onCommit(() => openTurn(event, context).catch(reporter(context)))
      if (!context.settings.recall) return
      // Some hosts do not start the session again after a compaction.
      const restored = restore(event, context)
      const recalled = await recallFor(event, context, restored?.memories)
      return tell(context, describeRecalled, restored, recalled)
    },

    'post-tool': { match: ['edit', 'delete', 'move'], run: noteFiles },

    'pre-compact'(_, context) {
      context.onCommit(() => noteCompaction(context))
      if (context.effects.includes('context')) return { context: SUMMARY_REQUEST }
    },

    'turn-end': closeTurn,
    'session-end': closeSession,
  },
})

/** A failed write is reported and not thrown, since a store that cannot be written may still be read. */
function reporter(context: BuiltinContext): (error: unknown) => void {
  return (error) => context.report(messageOf(error))
}

/** Tells the agent, and where the host can show it, tells the person that it did. */
function tell(
  { effects }: BuiltinContext,
  describe: (memories: Told['memories']) => string,
  ...parts: (Told | undefined)[]
): Pick<Answer, 'context' | 'message'> | undefined {
  const told = parts.flatMap((part) => part ?? [])
  if (told.length === 0) return undefined
  const message = describe(told.flatMap(({ memories }) => memories))
  return {
    context: told.map(({ text }) => text).join('\n'),
    message: effects.includes('message') ? message : undefined,
  }
}
