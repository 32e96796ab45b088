import { defineBuiltin } from '../builtin.ts'
import { answerTo } from './answer.ts'
import { callOf } from './match.ts'
import { noteRuns } from './requires.ts'
import { readRules } from './rule.ts'

export const rules = defineBuiltin({
  name: 'rules',
  needs: [{ event: 'pre-tool', effect: 'ask', to: 'ask you, so it denies' }],
  checkSettings: (files) => readRules(files).problems,
  isEnabled: (_, files) => readRules(files).value.length > 0,
  hooks: {
    'pre-tool': answerTo,
    'post-tool': {
      match: ['execute'],
      async run(event, context) {
        const required = readRules(context.config).value.flatMap(({ requires = [] }) => requires)
        if (required.length > 0) await noteRuns(required, event, context, callOf(event, context))
      },
    },
  },
})
