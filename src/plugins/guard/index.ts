import { defineBuiltin } from '../builtin.ts'
import { examine } from './examine.ts'
import { OwnWork } from './own-work.ts'
import { RULES, switchesOf } from './rules/index.ts'
import { GUARD_TABLE } from './settings.ts'
import { GIT_VARIABLES } from './state/ask-git.ts'

export const guard = defineBuiltin({
  ...GUARD_TABLE,
  needs: [{ event: 'pre-tool', effect: 'ask', to: 'ask you, so it denies' }],
  variables: [...GIT_VARIABLES, 'TMPDIR'],
  switches: RULES.flatMap(switchesOf),
  commands: async () => (await import('./commands/index.ts')).COMMANDS,
  hooks: {
    'pre-tool': {
      onFailure: 'refuse',
      async run(event, context) {
        const ownWork = new OwnWork(event, context)
        const objection = await examine(event, context, ownWork)
        if (!objection) return ownWork.answer()
        return { decision: 'ask', reason: objection.reason, summary: objection.summary }
      },
    },
  },
})
