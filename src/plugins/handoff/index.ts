import { defineBuiltin } from '../builtin.ts'
import { isRecalling } from '../recording.ts'
import { noteTranscript } from './unreported.ts'

export const handoff = defineBuiltin({
  name: 'handoff',
  needs: [{ event: 'session-start', effect: 'context', to: 'tell of unfinished work at once' }],
  commands: async () => [(await import('./commands/handoff.ts')).handoff],
  hooks: {
    // Whoever clears a session means to be rid of its work, and a resumed one has its own.
    'session-start': {
      match: ['new'],
      async run(event, context) {
        if (!isRecalling(context.config, context.off)) return
        return await (await import('./tell.ts')).tellNewSession(event, context)
      },
    },

    async prompt(event, context) {
      noteTranscript(event, context)
      if (event.agent || !context.effects.includes('context')) return
      if (!isRecalling(context.config, context.off)) return
      return await (await import('./tell.ts')).tellOpenSession(event, context)
    },
  },
})
