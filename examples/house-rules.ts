// Tells every agent the rules of the house, and enforces one of them.
import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: 'house-rules',
  hooks: {
    'session-start': () => ({ context: 'Run the tests before you report a task done.' }),
    'pre-tool': {
      match: ['execute'],
      timeout: 5,
      onFailure: 'refuse',
      run: ({ tool }) => {
        if (tool.command?.includes('deploy --prod')) {
          return { decision: 'deny', reason: 'CI deploys production.' }
        }
      },
    },
  },
})
