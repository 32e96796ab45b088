// Sends the agent back for one more turn if it edited files and ran no tests afterwards.
import { definePlugin } from 'belay-hooks'

const TEST_COMMAND = /\b((npm|pnpm|yarn|cargo|go|make)( run)? test|pytest|vitest|jest)\b/

export default definePlugin({
  name: 'test-before-done',
  hooks: {
    'post-tool': ({ tool, status }, { state }) => {
      if (tool.kind === 'edit' && status !== 'failed') state.session.set('untested', true)
      if (TEST_COMMAND.test(tool.command ?? '')) state.session.delete('untested')
    },
    'turn-end': (_, { state }) => {
      if (!state.session.get('untested')) return
      state.session.delete('untested')
      return { continue: 'You changed files after the last test run. Run the tests.' }
    },
  },
})
