import { defineBuiltin } from '../builtin.ts'
import { isRecalling } from '../recording.ts'
import { learnFrom } from './learn.ts'
import { tellFrequent, tellOnce } from './tell.ts'

export const knownErrors = defineBuiltin({
  name: 'known-errors',
  needs: [{ event: 'post-tool', effect: 'context', to: 'tell of a known error at once' }],
  commands: async () => [(await import('./commands/errors.ts')).errors],
  hooks: {
    'session-start': {
      match: ['new', 'clear', 'compact'],
      run(event, context) {
        if (isRecalling(context.config, context.off)) return tellFrequent(event, context)
      },
    },

    'post-tool': {
      match: ['execute', 'edit', 'delete', 'move'],
      run(event, context) {
        const known = learnFrom(event, context)
        if (known && isRecalling(context.config, context.off)) {
          return tellOnce(event, context, known)
        }
      },
    },
  },
})
